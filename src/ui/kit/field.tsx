import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useEffect, useId } from 'react';
import { useFieldProblem } from './form-problems';
import { useBrokenRule } from './use-broken-rule';
import { useProblemText } from './use-error-text';

// 16 px on touch screens, where iOS zooms in on anything smaller.
const control =
  'target min-h-8 w-full rounded-md pointer-coarse:text-base focus-visible:-outline-offset-1 disabled:opacity-55';
const boxed = 'border border-edge bg-surface px-2.5 aria-invalid:border-bad';

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return <input {...props} className={clsx(control, boxed, className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return <textarea {...props} className={clsx(control, boxed, 'block resize-y py-2', className)} />;
}

/** The platform's own picker, which is the best one on a phone. `quiet` drops the box, for toolbars. */
export function Select({ quiet, className, ...props }: ComponentProps<'select'> & { quiet?: boolean }) {
  return (
    <span className={clsx('relative flex min-w-0 items-center', className)}>
      <select
        {...props}
        className={clsx(
          control,
          'appearance-none truncate pr-7',
          quiet ? 'field-sizing-content pl-2 text-muted hover:bg-wash' : boxed,
        )}
      />
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** What the server calls this field, if that is not its control's name. */
  path?: string;
  /** What is wrong with its value, if the form can tell before it is sent. */
  fault?: string | false | null;
  children: ReactElement<{ id?: string; name?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>;
}

export function Field({ label, hint, path, fault, children }: FieldProps) {
  const id = useId();
  const problemText = useProblemText();
  const found = useFieldProblem(path ?? children.props.name);
  const refusal = found && problemText(found, 'besideField');
  const brokenRule = useBrokenRule();
  const problem = fault || brokenRule.text || refusal;
  useEffect(() => {
    // The form may be scrolled to its button, far from the first field that was refused.
    if (refusal) document.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [refusal]);
  const describedBy = clsx(problem && `${id}-problem`, hint && `${id}-hint`) || undefined;
  return (
    <div className="flex min-w-0 flex-col gap-1.5" {...brokenRule.handlers}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {cloneElement(children, { id, 'aria-describedby': describedBy, ...(problem && { 'aria-invalid': true }) })}
      {problem && (
        <p id={`${id}-problem`} role="alert" className="wrap-anywhere text-bad">
          {problem}
        </p>
      )}
      {hint && (
        <p id={`${id}-hint`} className="wrap-anywhere text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

/** A form's named controls, as text. */
export function formText(form: HTMLFormElement) {
  const data = new FormData(form);
  return (name: string) => String(data.get(name) ?? '');
}

export const nonEmptyLines = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
