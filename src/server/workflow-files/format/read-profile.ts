import type { Agent } from '@/domain/agent';
import { limits } from '@/domain/limits';
import { matchAgent, namesAnAgent, TASK_AGENT } from '@/domain/step-profile';
import type { RequestedProfile } from '@/domain/workflow';
import { type Fields, unlessEmpty } from './fields';
import { quoted } from './file-position';

export const SETTING_CHARACTERS = 500;

export type KnownAgents = Pick<Agent, 'id' | 'name' | 'model' | 'mode'>[];

/** Version 3's `config_options` is among the keys that are kept. */
export function readProfile(owner: Fields, agents: KnownAgents): RequestedProfile | null {
  const fields = owner.mapping('agent_profile');
  const agentName = fields.text('agent_name', limits.nameCharacters).trim();
  const model = fields.text('model', SETTING_CHARACTERS);
  const mode = fields.text('mode', SETTING_CHARACTERS);
  const { kept } = unlessEmpty('kept', fields.rest());
  if (!agentName && !model && !mode && !kept) return null;

  const profile = { agentName: agentName || TASK_AGENT, model, mode, ...(kept && { kept }) };
  if (!agentName) fields.warn('The profile names no agent, so the task’s agent is used.');
  if (namesAnAgent(profile) && !matchAgent(agents, profile)) {
    fields.warn(`No agent here matches ${quoted(agentName)}, so the task’s agent is used.`, 'agent_name');
  }
  return profile;
}
