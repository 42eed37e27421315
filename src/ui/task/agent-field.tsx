import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Field } from '../kit/field';
import { Select } from '../kit/select';

/** The first real agent that is ready; failing that, the demo. */
export const useUsualAgentId = () =>
  useRuntime(
    ({ project }) => project.agents.find(({ kind, state }) => kind !== 'demo' && state === 'ready')?.id ?? 'demo',
  );

export function AgentField({ value, onChange }: { value: string; onChange(id: string): void }) {
  const t = useTranslations('agents');
  const agents = useRuntime((state) => state.project.agents);
  const chosen = agents.find(({ id }) => id === value);
  return (
    <Field label={t('agent')} hint={chosen?.kind === 'demo' ? t('demoHint') : chosen?.detail}>
      <Select required value={chosen ? value : ''} onChange={(event) => onChange(event.target.value)}>
        {!chosen && <option value="" />}
        {agents.map(({ id, name, state }) => (
          <option key={id} value={id} disabled={state === 'missing' || state === 'disabled' || state === 'installing'}>
            {state === 'ready' ? name : t('withState', { name, state: t(`state.${state}`) })}
          </option>
        ))}
      </Select>
    </Field>
  );
}
