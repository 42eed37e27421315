import { useTranslations } from 'use-intl';
import { type Action, type Trigger, triggers } from '@/domain/workflow';
import { Checkbox } from '../kit/checkbox';
import type { StepSectionProps } from './editor-context';
import { Section } from './form-frame';
import { TriggerActions } from './trigger-actions';

export function StepActions({ step, change }: StepSectionProps) {
  const t = useTranslations('editorActions');
  const stepText = useTranslations('editorStep');

  function setActions(trigger: Trigger, actions: Action[]) {
    const { [trigger]: _replaced, ...others } = step.events;
    change({ events: actions.length > 0 ? { ...others, [trigger]: actions } : others });
  }

  return (
    <Section title={t('title')} hint={t('hint')}>
      <div className="divide-y rounded-lg border bg-raised shadow-card">
        {triggers.map((trigger) => (
          <TriggerActions
            key={trigger}
            step={step}
            trigger={trigger}
            onChange={(actions) => setActions(trigger, actions)}
          />
        ))}
      </div>
      <div className="flex flex-col gap-3 pointer-coarse:gap-0">
        {(['requiresSignal', 'stopCompletesTurn'] as const).map((flag) => (
          <Checkbox
            key={flag}
            label={stepText(flag)}
            hint={stepText(`${flag}Hint`)}
            checked={step[flag]}
            onChange={(checked) => change({ [flag]: checked })}
          />
        ))}
      </div>
    </Section>
  );
}
