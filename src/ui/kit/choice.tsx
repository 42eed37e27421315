import { type ComponentProps, type ReactNode, useId } from 'react';

interface ChoiceProps extends ComponentProps<'input'> {
  label: string;
  hint: string;
}

/** One of a few options that each need a sentence. */
export function Choice({ label, hint, children, ...input }: ChoiceProps) {
  const hintId = useId();
  return (
    <label className="flex cursor-pointer gap-3 rounded-lg border p-3 hover:border-edge has-checked:border-accent has-checked:bg-accent-wash">
      <input
        {...input}
        type="radio"
        aria-label={label}
        aria-describedby={hintId}
        className="mt-0.5 size-4 shrink-0 accent-accent-fill"
      />
      <div className="min-w-0">
        <p className="font-medium">{label}</p>
        <p id={hintId} className="not-last:mb-2 wrap-anywhere text-muted">
          {hint}
        </p>
        {children}
      </div>
    </label>
  );
}

export function Choices({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="radiogroup" aria-label={label} className="flex flex-col gap-2">
      {children}
    </div>
  );
}
