import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { endingText } from '@/domain/attempt-lifecycle';
import { AppError } from '@/domain/error';
import { type LocalApi, SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';
import { plainVariables } from '@/domain/repository-variables';
import { policyOf } from '@/domain/session-policy';
import type { Host, Launch } from '@/host/host';
import type { AgentConnection } from '../acp/agent-connection';
import { isRefusal } from '../acp/agent-failure';
import type { Agents, LaunchPlan } from '../agents/agents';
import { sandboxAccess } from '../agents/sandbox-access';
import type { EventLog } from '../live/event-log';
import type { Snapshots } from '../workspaces/snapshots';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import type { WorkspaceLocation, Workspaces } from '../workspaces/workspaces';
import { accountHolderOf } from './account-holder';
import type { SessionRow } from './chat';
import type { Notice } from './transcript';

export interface RuntimeDeps {
  log: EventLog;
  clock: Clock;
  logger: Logger;
  agents: Agents;
  workspaces: Workspaces;
  snapshots: Snapshots;
  activity: WorkspaceActivity;
  host: Host;
  /** Where an agent's CLI reaches this server. */
  url: string;
  idleMs: number;
}

/** The workspace comes first, by the same admission and restoration as for a person, so that it opens even if the agent cannot. */
export async function prepareLaunch(
  { agents, workspaces, host, log, url }: RuntimeDeps,
  session: SessionRow,
  token: string,
  signal: AbortSignal,
) {
  const { id: sessionId, projectId, taskId } = session;
  const policy = policyOf(session);
  const location = await workspaces.enter({ projectId, taskId, sessionId, by: null, signal }, policy.folder);
  const workspace = { ...location, startFolder: join(location.startFolder, policy.subfolder) };
  const plan = await agents.launchPlan({ projectId, id: session.agentId }, workspace.ref);
  const frozenRevision = session.claimedFrom === 'created' ? policy.agentRevision : null;
  if (frozenRevision !== null && frozenRevision !== plan.agent.revision) {
    throw new AppError('precondition', endingText.agent_changed);
  }
  const tools = { url: host.serverUrlIn(workspace.ref, url), token };
  const { db } = log;
  const access = plan.isSandboxed
    ? await sandboxAccess({ db, host }, plan, await accountHolderOf(db, session))
    : { env: plan.env };
  const launch: Launch = {
    ...access,
    projectId,
    workspace: workspace.ref,
    purpose: 'agent',
    argv: plan.argv,
    cwd: workspace.startFolder,
    env: {
      ...access.env,
      ...(policy.getsRepositoryVariables ? plainVariables(workspace.checkouts) : {}),
      [SESSION_URL_VARIABLE]: tools.url,
      [SESSION_TOKEN_VARIABLE]: token,
    },
    tools: { url, token },
    readable: policy.readable,
  };
  return { plan, workspace, tools, launch };
}

/** Opens the conversation and sets its model and mode, which agents forget. Returns what the chat must be told. */
export async function openConversation(
  agent: AgentConnection,
  session: SessionRow,
  plan: LaunchPlan,
  workspace: WorkspaceLocation,
  tools: LocalApi,
) {
  // A conversation without a turn has nothing to remember, and most agents never stored it.
  const earlierId = session.turnPosition > session.contextStart ? session.providerSessionId : null;
  const { providerSessionId, lostBecause } = await agent.open(workspace.startFolder, earlierId, tools);
  const notices: Notice[] = lostBecause ? [{ code: 'context_rebuilt', cause: lostBecause }] : [];
  if (!session.controls && workspace.checkouts.some(({ setup }) => setup !== 'done'))
    notices.push({ code: 'setup_failed' });

  const wanted = { model: session.model ?? plan.agent.model, mode: session.mode ?? plan.mode };
  for (const setting of ['model', 'mode'] as const) {
    const value = wanted[setting];
    if (!value) continue;
    await agent.set(setting, value).catch((error) => {
      if (!isRefusal(error)) throw error;
      notices.push({ code: 'setting_refused', cause: `${setting} "${value}": ${error.message}` });
    });
  }
  const reportedCost = providerSessionId === session.providerSessionId ? session.reportedCost : 0;
  return { providerSessionId, reportedCost, owesContext: session.owesContext || lostBecause !== null, notices };
}
