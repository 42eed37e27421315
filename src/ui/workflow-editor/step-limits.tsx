import type { ComponentProps } from 'react';
import { useTranslations } from 'use-intl';
import { Field, Input } from '../kit/field';
import { Select } from '../kit/select';
import type { StepSectionProps } from './editor-context';
import { Section } from './form-frame';
import { StepOptions } from './step-options';

export function StepLimits({ step, change }: StepSectionProps) {
  const t = useTranslations('editorStep');
  return (
    <Section title={t('limits')}>
      <div className="grid @lg:grid-cols-3 gap-4">
        <Field label={t('wipLimit')} hint={t('wipLimitHint')}>
          <CountInput count={step.wipLimit} placeholder={t('noLimit')} onCount={(wipLimit) => change({ wipLimit })} />
        </Field>
        <Field label={t('feeder')} hint={t('feederHint')}>
          <Select
            value={step.pullFromStepId ?? ''}
            onChange={({ target }) => change({ pullFromStepId: target.value || null })}
          >
            <option value="">{t('noFeeder')}</option>
            <StepOptions except={step.id} />
          </Select>
        </Field>
        <Field label={t('autoArchive')} hint={t('autoArchiveHint')}>
          <CountInput
            count={step.autoArchiveAfterHours}
            placeholder={t('never')}
            onCount={(autoArchiveAfterHours) => change({ autoArchiveAfterHours })}
          />
        </Field>
      </div>
    </Section>
  );
}

/** Takes only a whole number that the database can hold. Zero means off, and shows as the placeholder. */
function CountInput({
  count,
  onCount,
  ...props
}: ComponentProps<'input'> & { count: number; onCount(count: number): void }) {
  return (
    <Input
      {...props}
      inputMode="numeric"
      value={count || ''}
      onChange={({ target: { value } }) => {
        if (/^\d{0,9}$/.test(value)) onCount(Number(value));
      }}
    />
  );
}
