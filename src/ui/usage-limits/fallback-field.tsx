import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Field } from '../kit/field';
import { Select } from '../kit/select';

/** For a profile's form, in which it is named `fallback`. An empty value means none. */
export function FallbackField({ agent }: { agent?: { id: string; fallbackAgentId?: string | null } }) {
  const t = useTranslations('usageLimit');
  const others = useRuntime(({ project }) => project.agents).filter(({ id }) => id !== agent?.id);
  const chosenId = agent?.fallbackAgentId ?? '';
  const wasDeleted = chosenId !== '' && !others.some(({ id }) => id === chosenId);
  return (
    <Field label={t('fallbackField')} hint={t('fallbackHint')}>
      <Select name="fallback" defaultValue={chosenId}>
        <option value="">{t('noFallback')}</option>
        {wasDeleted && <option value={chosenId}>{t('deletedFallback', { id: chosenId })}</option>}
        {others.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}
