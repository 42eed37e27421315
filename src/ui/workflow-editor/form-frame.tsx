import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { Fault } from '@/domain/workflow-faults';
import { useEditor } from './editor-context';

interface FormFrameProps {
  /** Whose faults to show. Without one, the workflow's own. */
  stepId?: string;
  header: ReactNode;
  children: ReactNode;
}

const isAboutName = ({ code }: Fault) => code === 'no_name' || code === 'no_step_name';

/** For the name field of a step, or without one, of the workflow. */
export function useNameFault(stepId?: string) {
  const t = useTranslations('editorFaults');
  const fault = useEditor().faults.find((each) => each.stepId === stepId && isAboutName(each));
  return fault && t(fault.code);
}

export function FormFrame({ stepId, header, children }: FormFrameProps) {
  const t = useTranslations('editorFaults');
  const faults = useEditor().faults.filter((fault) => fault.stepId === stepId && !isAboutName(fault));
  return (
    <div className="@container mx-auto max-w-2xl">
      <header className="flex min-h-8 items-center gap-2">{header}</header>
      {faults.map(({ code }) => (
        <p key={code} role="alert" className="mt-2 flex gap-2 rounded-md bg-bad-wash px-3 py-2 text-bad">
          <CircleAlert className="mt-0.5" /> {t(code)}
        </p>
      ))}
      <div className="divide-y">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  hint?: string;
  /** Follows the fields, and is not disabled with them. */
  footer?: ReactNode;
  children: ReactNode;
}

export function Section({ title, hint, footer, children }: SectionProps) {
  const { isLocked } = useEditor();
  return (
    <section aria-label={title} className="py-5 first:pt-3">
      <header className="mb-3">
        <h3 className="font-medium text-muted text-xs uppercase tracking-wide">{title}</h3>
        {hint && <p className="mt-1 text-muted text-xs">{hint}</p>}
      </header>
      {/* Disabled fields are still there to be read. */}
      <fieldset
        disabled={isLocked}
        className="flex min-w-0 flex-col gap-4 disabled:[&_:is(input,select,textarea)]:opacity-100"
      >
        {children}
      </fieldset>
      {footer}
    </section>
  );
}
