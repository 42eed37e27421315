import { type Agent, builtInKinds } from './agent';
import type { RequestedProfile } from './workflow';

/**
 * Two agent names that work in any project, so that a shared workflow needs no set-up. Both mean the task's agent;
 * `SECOND_AGENT` gives it a separate conversation. Kandev knows neither name, and uses the task's agent for both.
 */
export const TASK_AGENT = 'The task’s agent';
export const SECOND_AGENT = 'A second agent';

export const namesAnAgent = ({ agentName }: RequestedProfile) => agentName !== TASK_AGENT && agentName !== SECOND_AGENT;

/** By name or id in any letter case; failing that, a built-in agent by its first word, as in "claude-acp". */
export function matchAgent<Found extends Pick<Agent, 'id' | 'name' | 'model' | 'mode'>>(
  agents: Found[],
  { agentName, model, mode }: RequestedProfile,
) {
  const wanted = agentName.trim().toLowerCase();
  const named = agents.filter(({ id, name }) => name.toLowerCase() === wanted || id.toLowerCase() === wanted);
  return (
    named.find((agent) => (agent.model ?? '') === model && (agent.mode ?? '') === mode) ??
    named[0] ??
    agents.find(({ id }) => builtInKinds.some((kind) => kind === id) && wanted.split(/[\s-]/)[0] === id)
  );
}
