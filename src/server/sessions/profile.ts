import { matchAgent, namesAnAgent, SECOND_AGENT } from '@/domain/step-profile';
import type { RequestedProfile } from '@/domain/workflow';
import { findAgent, listAgentRows } from '../agents/agents';
import type { Db } from '../db/database';
import type { TaskRow } from '../tasks/task-row';
import type { Profile } from './chat';

const plain = (agentId: string, agentName: string) => ({ agentId, agentName, variant: '', model: null, mode: null });

export async function plainProfile(db: Db, projectId: string, id: string): Promise<Profile> {
  return plain(id, (await findAgent(db, { projectId, id })).name);
}

export const isSameProfile = (a: Profile, b: Profile) => a.agentId === b.agentId && a.variant === b.variant;

/**
 * The profile that a step asks for; without one, or if no agent matches, the task's agent. It never fails, because a
 * rule's move must not: an agent that was deleted is reported by the session that cannot start.
 */
export async function resolveProfile(db: Db, task: TaskRow, wish: RequestedProfile | null) {
  const agents = await listAgentRows(db, task.projectId);
  const own = agents.find(({ id }) => id === task.agentId);
  const agent = wish && namesAnAgent(wish) ? matchAgent(agents, wish) : own;
  if (!wish || !agent) {
    const unmatched = wish && namesAnAgent(wish) ? wish.agentName : null;
    return { profile: plain(task.agentId, own?.name ?? task.agentId), unmatched };
  }
  const model = wish.model && wish.model !== agent.model ? wish.model : null;
  const mode = wish.mode && wish.mode !== agent.mode ? wish.mode : null;
  const isSecond = wish.agentName === SECOND_AGENT;
  const variant = isSecond || model || mode ? JSON.stringify([isSecond, model, mode]) : '';
  return { profile: { ...plain(agent.id, agent.name), variant, model, mode }, unmatched: null };
}
