import type { ComponentProps } from 'react';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Field } from '../kit/field';
import { Select } from '../kit/select';

/** The first real agent that is ready; failing that, the demo. */
export const useUsualAgentId = () =>
  useRuntime(
    ({ project }) => project.agents.find(({ kind, state }) => kind !== 'demo' && state === 'ready')?.id ?? 'demo',
  );

interface AgentSelectProps extends Omit<ComponentProps<typeof Select>, 'value' | 'onChange'> {
  value: string;
  onChoose(id: string): void;
}

export function AgentSelect({ value, onChoose, ...props }: AgentSelectProps) {
  const t = useTranslations('agents');
  const agents = useRuntime((state) => state.project.agents);
  const isKnown = agents.some(({ id }) => id === value);
  return (
    <Select {...props} required value={isKnown ? value : ''} onChange={(event) => onChoose(event.target.value)}>
      {!isKnown && <option value="" />}
      {agents.map(({ id, name, state }) => (
        <option key={id} value={id} disabled={state === 'missing' || state === 'disabled' || state === 'installing'}>
          {state === 'ready' ? name : t('withState', { name, state: t(`state.${state}`) })}
        </option>
      ))}
    </Select>
  );
}

export function AgentField({ value, onChange }: { value: string; onChange(id: string): void }) {
  const t = useTranslations('agents');
  const chosen = useRuntime(({ project }) => project.agents.find(({ id }) => id === value));
  return (
    <Field label={t('agent')} hint={chosen?.kind === 'demo' ? t('demoHint') : chosen?.detail}>
      <AgentSelect value={value} onChoose={onChange} />
    </Field>
  );
}
