import { useTranslations } from 'use-intl';
import { labelsOf, type RunnerOverview } from '@/domain/runner';
import { Field } from '../kit/field';
import { Select } from '../kit/select';
import { PlacementWarning } from './placement-warning';
import { useRunners } from './use-runners';

/** The runners' labels, and the chosen one even if no runner has it any more. */
export const labelChoices = (overview: RunnerOverview | null, chosen: string) =>
  labelsOf([...(overview?.runners ?? []), { labels: chosen ? [chosen] : [] }]);

/** For a new task. A project without labelled runners has nothing to choose, and shows nothing. */
export function RunnerLabelField({ value, onChange }: { value: string; onChange(label: string): void }) {
  const t = useTranslations('runsOn');
  const overview = useRunners();
  const labels = labelChoices(overview, value);
  if (labels.length === 0) return null;
  return (
    <div className="flex flex-col gap-2">
      <Field label={t('title')} path="runnerLabel">
        <Select value={value} onChange={(event) => onChange(event.target.value)}>
          <option value="">{t('usualPlace')}</option>
          {labels.map((label) => (
            <option key={label} value={label}>
              {t('labelled', { label })}
            </option>
          ))}
        </Select>
      </Field>
      {value && <PlacementWarning kind="runner" label={value} overview={overview} />}
    </div>
  );
}
