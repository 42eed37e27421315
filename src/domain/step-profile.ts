import { type Agent, builtInKinds } from './agent';
import type { ProfileWish } from './workflow';

/**
 * Two names that need no agent to be set up, so that a shared workflow works in any project. The second is the task's
 * agent too, in a conversation of its own. Kandev matches neither, and so uses the task's agent for both.
 */
export const TASK_AGENT = 'The task’s agent';
export const SECOND_AGENT = 'A second agent';

export const namesAnAgent = ({ agentName }: ProfileWish) => agentName !== TASK_AGENT && agentName !== SECOND_AGENT;

/** By name or id in any letter case; failing that, a built-in agent by its first word, as in "claude-acp". */
export function matchAgent<Found extends Pick<Agent, 'id' | 'name' | 'model' | 'mode'>>(
  agents: Found[],
  { agentName, model, mode }: ProfileWish,
) {
  const wanted = agentName.trim().toLowerCase();
  const named = agents.filter(({ id, name }) => name.toLowerCase() === wanted || id.toLowerCase() === wanted);
  return (
    named.find((agent) => (agent.model ?? '') === model && (agent.mode ?? '') === mode) ??
    named[0] ??
    agents.find(({ id }) => builtInKinds.some((kind) => kind === id) && wanted.split(/[\s-]/)[0] === id)
  );
}
