import clsx from 'clsx';
import type { ReactNode } from 'react';

export const bottomItemClass = (isCurrent: boolean) =>
  clsx(
    'relative flex min-h-13 min-w-11 flex-1 flex-col items-center justify-center gap-0.5 whitespace-nowrap font-medium text-[11px] -outline-offset-2 [&_svg]:size-5',
    isCurrent ? 'text-accent' : 'text-muted',
  );

export function BottomBar({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav aria-label={label} className="flex shrink-0 border-t bg-surface pb-[env(safe-area-inset-bottom)]">
      {children}
    </nav>
  );
}
