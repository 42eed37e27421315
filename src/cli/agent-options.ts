import type { OptionValues } from '@/domain/agent-options';
import { splitAssignment } from './assignment';
import type { Api } from './client';

/** `true` and `false` are a switch's values, unless the agent is known to offer that option as a list. */
export async function readOptions(api: Api, agentId: string, assignments: string[]): Promise<OptionValues> {
  const offered = (await api.agents.list.query()).find(({ id }) => id === agentId)?.controls?.options ?? [];
  const entries = assignments.map(splitAssignment).map(([id, text]) => {
    const isList = offered.some((option) => option.id === id && option.type === 'select');
    return [id, !isList && ['true', 'false'].includes(text) ? text === 'true' : text];
  });
  return Object.fromEntries(entries);
}
