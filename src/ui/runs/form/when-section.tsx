import { useState } from 'react';
import { useTimeZone, useTranslations } from 'use-intl';
import { Field, Input } from '../../kit/field';
import { Select } from '../../kit/select';
import { verbatim } from '../../kit/verbatim';
import { cronPattern } from '../cron-pattern';
import { unitSeconds, useCronWords } from '../use-schedule-words';
import { FormSection } from './form-section';
import type { ScheduleDraft } from './schedule-draft';
import type { DraftProps } from './use-schedule-draft';

const types = ['now', 'once', 'interval', 'cron'] as const;
const units = ['minutes', 'hours', 'days'] as const;
const presets = ['0 2 * * *', '0 9 * * 1-5', '0 9 * * 1', '0 9 1 * *', '0 * * * *'];
const LONGEST_INTERVAL_SECONDS = 365 * unitSeconds.days;
/** Without a bound, a browser takes years of six digits. */
const LATEST = '9999-01-01T00:00';

export function WhenSection({ draft, edit }: DraftProps) {
  const t = useTranslations('scheduleForm');
  const localHint = t('localHint', { zone: useTimeZone() ?? 'UTC' });
  const { type } = draft;
  return (
    <FormSection title={t('when')}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t('type')}>
          <Select value={type} onChange={(event) => edit({ type: event.target.value as ScheduleDraft['type'] })}>
            {types.map((choice) => (
              <option key={choice} value={choice}>
                {t(`types.${choice}`)}
              </option>
            ))}
          </Select>
        </Field>
        {type === 'interval' && <IntervalFields draft={draft} edit={edit} />}
        {(type === 'once' || type === 'interval') && (
          <Field
            label={t(type === 'once' ? 'at' : 'startAt')}
            path={type === 'once' ? 'schedule.at' : 'schedule.startAt'}
            hint={localHint}
          >
            <Input
              required
              type="datetime-local"
              max={LATEST}
              value={draft.at}
              onChange={(event) => edit({ at: event.target.value })}
            />
          </Field>
        )}
        {type === 'cron' && <CronFields draft={draft} edit={edit} />}
        {type !== 'now' && (
          <Field label={t('expiresAt')} path="expiresAt" hint={`${t('expiresHint')} ${localHint}`}>
            <Input
              type="datetime-local"
              max={LATEST}
              value={draft.expiresAt}
              onChange={(event) => edit({ expiresAt: event.target.value })}
            />
          </Field>
        )}
      </div>
    </FormSection>
  );
}

function IntervalFields({ draft: { every, unit }, edit }: DraftProps) {
  const t = useTranslations('scheduleForm');
  return (
    <div className="grid grid-cols-2 gap-2">
      <Field label={t('every')} path="schedule.seconds">
        <Input
          required
          type="number"
          min={1}
          step="any"
          max={LONGEST_INTERVAL_SECONDS / unitSeconds[unit]}
          value={every}
          onChange={(event) => edit({ every: event.target.value })}
        />
      </Field>
      <Field label={t('unit')}>
        <Select value={unit} onChange={(event) => edit({ unit: event.target.value as ScheduleDraft['unit'] })}>
          {units.map((choice) => (
            <option key={choice} value={choice}>
              {t(`units.${choice}`)}
            </option>
          ))}
        </Select>
      </Field>
    </div>
  );
}

function CronFields({ draft: { expression, timezone }, edit }: DraftProps) {
  const t = useTranslations('scheduleForm');
  const cronWords = useCronWords();
  const localZone = useTimeZone() ?? 'UTC';
  // The browser's list leaves out UTC, and some zones under their present names.
  const [zones] = useState(() => [...new Set([localZone, timezone, 'UTC', ...Intl.supportedValuesOf('timeZone')])]);
  return (
    <>
      <Field label={t('preset')}>
        <Select
          value={presets.includes(expression) ? expression : ''}
          onChange={(event) => edit({ expression: event.target.value })}
        >
          {presets.map((preset) => (
            <option key={preset} value={preset}>
              {cronWords(preset)}
            </option>
          ))}
          <option value="">
            {cronPattern(expression) && !presets.includes(expression) ? cronWords(expression) : t('custom')}
          </option>
        </Select>
      </Field>
      <Field label={t('expression')} path="schedule.expression" hint={t('expressionHint')}>
        <Input
          required
          {...verbatim}
          value={expression}
          onChange={(event) => edit({ expression: event.target.value })}
        />
      </Field>
      <Field label={t('timezone')} path="schedule.timezone">
        <Select value={timezone} onChange={(event) => edit({ timezone: event.target.value })}>
          {zones.map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </Select>
      </Field>
    </>
  );
}
