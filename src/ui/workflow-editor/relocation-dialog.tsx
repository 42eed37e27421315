import { useTranslations } from 'use-intl';
import type { Step } from '@/domain/workflow';
import { Field, Select } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useNameOf } from './editor-context';
import { StepOptions } from './step-options';

interface RelocationDialogProps {
  occasion: 'deleting' | 'saving';
  step: Step;
  count: number;
  onChoose(toStepId: string): void;
  onClose(): void;
}

export function RelocationDialog({ occasion, step, count, onChoose, onClose }: RelocationDialogProps) {
  const t = useTranslations('editorRelocation');
  const stepsText = useTranslations('editorSteps');
  const nameOf = useNameOf();
  const isDeleting = occasion === 'deleting';
  return (
    <FormDialog
      danger={isDeleting}
      title={t('title')}
      description={t(isDeleting ? 'held' : 'stranded', { name: nameOf(step), count })}
      submitLabel={isDeleting ? stepsText('delete') : t('moveAndSave')}
      action={{ busy: false, error: null }}
      onSubmit={(text) => onChoose(text('target'))}
      onClose={onClose}
    >
      <Field label={t('target')} hint={t('consequence')}>
        <Select name="target">
          <StepOptions except={step.id} />
        </Select>
      </Field>
    </FormDialog>
  );
}
