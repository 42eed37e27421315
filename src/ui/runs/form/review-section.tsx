import { ChevronRight } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { type WarningPolicy, warningPolicies } from '@/domain/run';
import { useRuntime } from '@/store/runtime-store';
import { Field, Input } from '../../kit/field';
import { Select } from '../../kit/select';
import { CheckList } from './check-list';
import { FormSection } from './form-section';
import type { DraftProps } from './use-schedule-draft';

const budgets = [
  { name: 'runMinutes', most: 1440, isTime: true },
  { name: 'maxNodeTurns', most: 10, isTime: false },
  { name: 'maxSteps', most: 200, isTime: false },
  { name: 'waitHours', most: 168, isTime: true },
] as const;

export function ReviewSection({ draft, edit, hasChecks }: DraftProps & { hasChecks: boolean }) {
  const t = useTranslations('scheduleForm');
  const schedule = useTranslations('schedule');
  // The demo follows a script, and cannot coordinate.
  const agents = useRuntime((state) => state.project.agents).filter(
    ({ id, kind, state }) =>
      id === draft.coordinator || (kind !== 'demo' && state !== 'missing' && state !== 'disabled'),
  );
  return (
    <FormSection title={t('review')}>
      <Field label={t('coordinator')} hint={t(draft.coordinator ? 'agentHint' : 'builtInHint')}>
        <Select value={draft.coordinator} onChange={(event) => edit({ coordinator: event.target.value })}>
          <option value="">{schedule('builtIn')}</option>
          {agents.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
          {draft.coordinator && !agents.some(({ id }) => id === draft.coordinator) && (
            <option>{draft.coordinator}</option>
          )}
        </Select>
      </Field>
      {!draft.coordinator && (
        <Field label={t('onWarning')} hint={t('onWarningHint')}>
          <Select
            value={draft.onWarning}
            onChange={(event) => edit({ onWarning: event.target.value as WarningPolicy })}
          >
            {warningPolicies.map((policy) => (
              <option key={policy} value={policy}>
                {schedule(`onWarning.${policy}`)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {hasChecks && (
        <fieldset className="min-w-0">
          <legend className="font-medium">{t('checks')}</legend>
          <p className="mb-2 text-muted text-xs">{t('checksHint')}</p>
          <CheckList checks={draft.checks} onChange={(checks) => edit({ checks })} />
        </fieldset>
      )}
      {/* A browser cannot point at a bad value that is folded away. */}
      <details className="group" onInvalidCapture={(event) => event.currentTarget.setAttribute('open', '')}>
        <summary className="target flex min-h-8 items-center gap-1.5 font-medium">
          <ChevronRight className="text-muted transition-transform group-open:rotate-90" /> {t('budgets')}
        </summary>
        <div className="mt-2 grid gap-4 sm:grid-cols-2">
          {budgets.map(({ name, most, isTime }) => (
            <Field key={name} label={t(`budget.${name}`)} path={name}>
              <Input
                required
                type="number"
                min={isTime ? 0 : 1}
                step={isTime ? 'any' : 1}
                max={most}
                value={draft[name]}
                onChange={(event) => edit({ [name]: event.target.value })}
              />
            </Field>
          ))}
        </div>
      </details>
    </FormSection>
  );
}
