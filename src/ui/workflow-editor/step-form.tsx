import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { type Step, stepIndex, triggers, type Workflow } from '@/domain/workflow';
import { IconButton } from '../kit/button';
import { useIsPhone } from '../kit/use-media';
import { DeleteStep } from './delete-step';
import { changeStep } from './draft';
import { useEditor, useNameOf } from './editor-context';
import { FormFrame } from './form-frame';
import { KeptSection } from './kept-section';
import { StepActions } from './step-actions';
import { StepAgent } from './step-agent';
import { StepGeneral } from './step-general';
import { StepLimits } from './step-limits';
import { StepDot } from './step-marks';

export function StepForm({ step, stored }: { step: Step; stored: Workflow | undefined }) {
  const t = useTranslations('editorSteps');
  const { edit, isReadOnly, apply, select } = useEditor();
  const nameOf = useNameOf();
  const isPhone = useIsPhone();
  const { steps } = edit.draft;
  const index = stepIndex(edit.draft, step.id);
  const section = { step, change: (fields: Partial<Step>) => apply((now) => changeStep(now, step.id, fields)) };
  const opens = (other: Step | undefined) => ({
    disabled: !other,
    onClick() {
      if (other) select({ stepId: other.id });
    },
  });
  const unknownTriggers = Object.entries(step.events)
    .filter(([name]) => !triggers.some((trigger) => trigger === name))
    .map(([name, actions]) => [
      `events.${name}`,
      actions.map((action) => (action.type === 'unknown' ? action.name : action.type)),
    ]);

  const header = (
    <>
      <StepDot color={step.color} />
      <div className="flex min-w-0 flex-1 gap-x-2 max-md:flex-col md:items-baseline">
        <h2 className="truncate font-semibold text-base">{nameOf(step)}</h2>
        <p className="shrink-0 text-muted text-xs">{t('position', { number: index + 1, total: steps.length })}</p>
      </div>
      <div className="-mr-2 flex">
        {!isReadOnly && <DeleteStep step={step} stored={stored} />}
        {isPhone && <IconButton icon={ChevronLeft} label={t('previous')} {...opens(steps[index - 1])} />}
        {isPhone && <IconButton icon={ChevronRight} label={t('next')} {...opens(steps[index + 1])} />}
      </div>
    </>
  );
  return (
    <FormFrame stepId={step.id} header={header}>
      <StepGeneral {...section} />
      <StepAgent {...section} />
      <StepActions {...section} />
      <StepLimits {...section} />
      <KeptSection
        entries={Object.entries({ ...step.kept, ...step.profile?.kept, ...Object.fromEntries(unknownTriggers) })}
      />
    </FormFrame>
  );
}
