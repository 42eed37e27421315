import clsx from 'clsx';
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useEffect, useId } from 'react';
import { boxedClass, controlClass } from './control-class';
import { useFieldProblem } from './form-problems';
import { useBrokenRule } from './use-broken-rule';
import { useProblemText } from './use-error-text';

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return <input {...props} className={clsx(controlClass, boxedClass, className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return <textarea {...props} className={clsx(controlClass, boxedClass, 'block resize-y py-2', className)} />;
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

/** Reads a form's control of that name, as text. It is empty if there is none. */
export type FormText = (name: string) => string;

export function formText(form: HTMLFormElement): FormText {
  const data = new FormData(form);
  return (name) => String(data.get(name) ?? '');
}

export const nonEmptyLines = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
