import { eq } from 'drizzle-orm';
import type { Logger } from 'pino';
import { SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';
import type { AgentConnection } from '../acp/agent-connection';
import { isRefusal } from '../acp/agent-failure';
import type { Agents, LaunchPlan } from '../agents/agents';
import type { Clock } from '../clock';
import { only } from '../db/database';
import { tasks } from '../db/schema';
import type { EventLog } from '../live/event-log';
import type { Supervisor } from '../process/supervisor';
import type { Workspaces } from '../workspaces/workspaces';
import type { SessionRow } from './chat';
import type { Notice } from './transcript';

export interface RuntimeDeps {
  log: EventLog;
  clock: Clock;
  logger: Logger;
  agents: Agents;
  workspaces: Workspaces;
  supervisor: Supervisor;
  /** Where an agent's CLI reaches this server. */
  url: string;
  idleMs: number;
}

/** Everything that a session's process is started with, its workspace made or checked on the way. */
export async function prepareLaunch({ log, agents, workspaces, url }: RuntimeDeps, session: SessionRow, token: string) {
  const { projectId } = session;
  const plan = await agents.launchPlan({ projectId, id: session.agentId });
  const task = only(
    await log.db.select({ workspaceId: tasks.workspaceId }).from(tasks).where(eq(tasks.id, session.taskId)),
  );
  const cwd = await workspaces.prepare(task.workspaceId);
  const env = { ...plan.env, [SESSION_URL_VARIABLE]: url, [SESSION_TOKEN_VARIABLE]: token };
  return { plan, launch: { projectId, argv: plan.argv, cwd, env } };
}

/** Opens the conversation and sets its model and mode, which agents forget. Returns what the chat must be told. */
export async function openConversation(agent: AgentConnection, session: SessionRow, plan: LaunchPlan, cwd: string) {
  // A conversation without a turn has nothing to remember, and most agents never stored it.
  const earlierId = session.turnPosition > 0 ? session.providerSessionId : null;
  const { providerSessionId, lostBecause } = await agent.open(cwd, earlierId);
  const notices: Notice[] = lostBecause ? [{ code: 'context_rebuilt', cause: lostBecause }] : [];

  const wanted = { model: session.model ?? plan.agent.model, mode: session.mode ?? plan.mode };
  for (const setting of ['model', 'mode'] as const) {
    const value = wanted[setting];
    if (!value) continue;
    await agent.set(setting, value).catch((error) => {
      if (!isRefusal(error)) throw error;
      notices.push({ code: 'setting_refused', cause: `${setting} "${value}": ${error.message}` });
    });
  }
  return { providerSessionId, owesContext: session.owesContext || lostBecause !== null, notices };
}
