import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Step } from '@/domain/workflow';
import { Field } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { useEditor, useNameOf } from './editor-context';
import { effectOfEntering, usualTarget } from './relocation-target';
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
  const { draft } = useEditor().edit;
  const [targetId, setTargetId] = useState(usualTarget(draft, step.id)?.id ?? '');
  const remaining = { steps: draft.steps.filter(({ id }) => id !== step.id) };
  const target = remaining.steps.find(({ id }) => id === targetId);
  const isDeleting = occasion === 'deleting';
  return (
    <FormDialog
      danger={isDeleting}
      title={t('title')}
      description={t(isDeleting ? 'held' : 'stranded', { name: nameOf(step), count })}
      submitLabel={isDeleting ? stepsText('delete') : t('moveAndSave')}
      action={{ busy: false, error: null }}
      onSubmit={() => onChoose(targetId)}
      onClose={onClose}
    >
      <Field label={t('target')} hint={t(`effects.${target ? effectOfEntering(remaining, target) : 'unchosen'}`)}>
        <Select required value={targetId} onChange={(event) => setTargetId(event.target.value)}>
          {!target && <option value="">{t('choose')}</option>}
          <StepOptions except={step.id} />
        </Select>
      </Field>
    </FormDialog>
  );
}
