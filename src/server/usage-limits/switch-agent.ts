import { and, eq } from 'drizzle-orm';
import type { Agent } from '@/domain/agent';
import { PLAN_MODE } from '@/domain/plan-first';
import type { FallbackProblem, LimitWait } from '@/domain/usage-limit';
import { possibleAccountKeys } from '../agents/account-key';
import { type AgentRow, type Agents, listAgentRows } from '../agents/agents';
import type { Db } from '../db/database';
import { workspaces } from '../db/schema/workspaces';
import { accountHolderOf } from '../sessions/account-holder';
import { type Chat, createChat, updateSession } from '../sessions/chat';
import { replaceChat } from '../sessions/handoff';
import { setLimitWait } from '../sessions/limit-hold';
import { plainProfile } from '../sessions/profile';
import { PLAN_OPTION } from '../sessions/step-mode';
import { putNotice } from '../sessions/transcript';
import { wake } from '../sessions/turns';
import { isAnyLimited } from './account-limits';
import { takeoverBriefing } from './takeover-briefing';
import { attachRequestFiles } from './unfinished-turn';
import { clearChatFailure } from './waits';

/** Ends a waiting chat, and makes another agent's in its place. The caller wakes that one. */
export async function switchAgent(before: Chat, agentId: string) {
  const { tx, task, session } = before;
  const heir = await createChat(tx, task, await plainProfile(tx.db, task.projectId, agentId));
  await updateSession(heir, {
    briefing: await takeoverBriefing(before),
    // Modes are each agent's own, but an agent that was only to plan must not be followed by one that writes.
    planMode: isPlanning(session),
    planFirst: session.planFirst,
  });
  await setLimitWait(before, null);
  await attachRequestFiles(before);
  await replaceChat(before, heir);
  await putNotice(before, { code: 'limit_handed_over', cause: heir.session.agentName });
  await putNotice(heir, { code: 'limit_took_over', cause: session.agentName });
  await clearChatFailure(heir);
  return heir;
}

/** The controls hold what came from the profile too. */
function isPlanning({ planMode, mode, options, controls }: Chat['session']) {
  const option = controls?.options?.find(({ id }) => id === PLAN_OPTION);
  const modes = [mode ?? controls?.mode?.current, options[PLAN_OPTION] ?? option?.current];
  return planMode || modes.includes(PLAN_MODE);
}

const problems: Partial<Record<Agent['state'], FallbackProblem>> = {
  disabled: 'disabled',
  missing: 'missing',
  installing: 'missing',
  needs_sign_in: 'signed_out',
};

async function problemOf(chat: Chat, agents: Agents, agent: AgentRow) {
  const { tx, task, session } = chat;
  const sandbox = (await isSandboxed(tx.db, task.workspaceId))
    ? { holderId: await accountHolderOf(tx.db, session) }
    : null;
  const problem = problems[agents.view(agent).state];
  // The server's sign-in says nothing about those of a sandbox.
  if (problem && !(sandbox && problem === 'signed_out')) return problem;
  return (await isAnyLimited(tx, task.projectId, possibleAccountKeys(agent, sandbox))) ? 'limited' : null;
}

/**
 * Hands the work to the first agent along the profile's fallbacks that can take it. Otherwise it returns why the
 * profile's own fallback could not, or null if it names none.
 */
export async function tryFallback(chat: Chat, agents: Agents): Promise<'switched' | LimitWait['fallback']> {
  const all = await listAgentRows(chat.tx.db, chat.task.projectId);
  const seen = new Set([chat.session.agentId]);
  let refusal: LimitWait['fallback'] = null;
  let nextId = all.find(({ id }) => id === chat.session.agentId)?.fallbackAgentId;
  while (nextId && !seen.has(nextId)) {
    seen.add(nextId);
    const agent = all.find(({ id }) => id === nextId);
    if (!agent) return refusal ?? { name: nextId, problem: 'deleted' };
    const problem = await problemOf(chat, agents, agent);
    if (!problem) {
      await wake(await switchAgent(chat, agent.id));
      return 'switched';
    }
    refusal ??= { name: agent.name, problem };
    nextId = agent.fallbackAgentId;
  }
  return refusal;
}

async function isSandboxed(db: Db, workspaceId: string) {
  return (await db.$count(workspaces, and(eq(workspaces.id, workspaceId), eq(workspaces.sandboxed, true)))) > 0;
}
