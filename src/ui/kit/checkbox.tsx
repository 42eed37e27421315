import { useId } from 'react';

interface CheckboxProps {
  label: string;
  hint?: string;
  /** In a form, it then gives the text `on` when ticked. */
  name?: string;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, hint, onChange, ...props }: CheckboxProps) {
  const id = useId();
  return (
    <label className="target flex min-w-0 items-start gap-2.5 pointer-coarse:py-2.5 has-enabled:cursor-pointer">
      <span className="flex h-lh items-center">
        <input
          {...props}
          type="checkbox"
          aria-labelledby={id}
          aria-describedby={hint && `${id}-hint`}
          onChange={(event) => onChange(event.target.checked)}
          className="pointer-coarse:size-5 size-4 cursor-[inherit] accent-accent-fill"
        />
      </span>
      <span className="flex min-w-0 flex-col">
        <span id={id}>{label}</span>
        {hint && (
          <span id={`${id}-hint`} className="text-muted text-xs">
            {hint}
          </span>
        )}
      </span>
    </label>
  );
}
