import { useRouter } from 'next/navigation';
import { useTransition } from 'react';
import { useTranslations } from 'use-intl';
import { outlineOf } from '@/domain/workflow-file';
import { workflowTemplates } from '@/domain/workflow-templates';
import { Choice, Choices } from '../kit/choice';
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
      <Choices label={t('newTitle')}>
        {Object.entries(workflowTemplates).map(([key, template], index) => (
          <Choice
            key={key}
            value={key}
            name="template"
            label={template.name}
            hint={template.description}
            defaultChecked={index === 0}
          >
            <StepStrip steps={outlineOf(template)} />
          </Choice>
        ))}
        <Choice value="" name="template" label={t('blank')} hint={t('blankHint')} />
      </Choices>
    </FormDialog>
  );
}
