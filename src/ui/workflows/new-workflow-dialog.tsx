import { useRouter } from 'next/navigation';
import { type ReactNode, useTransition } from 'react';
import { useTranslations } from 'use-intl';
import { outlineOf } from '@/domain/workflow-file';
import { workflowTemplates } from '@/domain/workflow-templates';
import { FormDialog } from '../kit/form-dialog';
import { StepStrip } from './step-strip';

export function NewWorkflowDialog({ onClose }: { onClose(): void }) {
  const t = useTranslations('workflows');
  const router = useRouter();
  const [busy, startTransition] = useTransition();
  const open = (template: string) =>
    startTransition(() => router.push(template ? `/workflows/new?template=${template}` : '/workflows/new'));
  return (
    <FormDialog
      title={t('newTitle')}
      description={t('newHint')}
      submitLabel={t('continue')}
      action={{ busy, error: null }}
      onSubmit={(text) => open(text('template'))}
      onClose={onClose}
    >
      <div role="radiogroup" aria-label={t('newTitle')} className="flex flex-col gap-2">
        {Object.entries(workflowTemplates).map(([key, template], index) => (
          <Choice key={key} value={key} name={template.name} hint={template.description} isDefault={index === 0}>
            <StepStrip steps={outlineOf(template)} />
          </Choice>
        ))}
        <Choice value="" name={t('blank')} hint={t('blankHint')} />
      </div>
    </FormDialog>
  );
}

interface ChoiceProps {
  value: string;
  name: string;
  hint: string;
  isDefault?: boolean;
  children?: ReactNode;
}

function Choice({ value, name, hint, isDefault, children }: ChoiceProps) {
  return (
    <label className="flex cursor-pointer gap-3 rounded-lg border p-3 hover:border-edge has-checked:border-accent has-checked:bg-accent-wash">
      <input
        type="radio"
        name="template"
        value={value}
        aria-label={name}
        defaultChecked={isDefault}
        className="mt-0.5 size-4 shrink-0 accent-accent-fill"
      />
      <div className="min-w-0">
        <p className="font-medium">{name}</p>
        <p className="not-last:mb-2 text-muted">{hint}</p>
        {children}
      </div>
    </label>
  );
}
