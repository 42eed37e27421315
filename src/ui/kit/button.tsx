import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, SyntheticEvent } from 'react';

const variants = {
  primary: 'bg-accent-fill text-white shadow-card enabled:hover:brightness-110',
  secondary: 'border border-edge bg-raised shadow-card enabled:hover:bg-canvas',
  ghost: 'text-muted hover:bg-wash hover:text-ink',
  danger: 'bg-bad-wash text-bad enabled:hover:brightness-95',
};

export const buttonClass = (variant: keyof typeof variants) =>
  clsx(
    'target inline-flex min-h-8 shrink-0 items-center justify-center gap-1.5 rounded-md font-medium transition disabled:opacity-55 aria-disabled:opacity-55',
    variants[variant],
  );

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof variants;
  icon?: LucideIcon;
  /** Shows a spinner, and takes no second tap. */
  busy?: boolean;
}

/**
 * Unlike `disabled`, these props keep the keyboard focus. The pointer and key handlers go, as they would open a menu.
 */
const whileBusy = {
  'aria-disabled': true,
  onClick: (event: SyntheticEvent) => event.preventDefault(),
  onPointerDown: undefined,
  onKeyDown: undefined,
};

export function Button({
  variant = 'secondary',
  icon: Icon,
  busy = false,
  disabled,
  className,
  children,
  ...props
}: ButtonProps) {
  return (
    <button
      type="button"
      {...props}
      {...(busy && whileBusy)}
      disabled={disabled && !busy}
      aria-busy={busy}
      className={clsx(buttonClass(variant), children ? 'px-3' : 'min-w-8', className)}
    >
      {busy ? <LoaderCircle className="motion-safe:animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" aria-label={label} title={label} {...props} />;
}
