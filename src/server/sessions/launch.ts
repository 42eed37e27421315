import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { endingText } from '@/domain/attempt-lifecycle';
import { authorVariables } from '@/domain/commit-text';
import { AppError } from '@/domain/error';
import { SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';
import { tablePhrase } from '@/domain/phrase';
import { plainVariables } from '@/domain/repository-variables';
import { policyOf } from '@/domain/session-policy';
import type { Host, Launch } from '@/host/host';
import { accountOf } from '../agents/account-key';
import type { Agents } from '../agents/agents';
import { sandboxAccess } from '../agents/sandbox-access';
import type { EventLog } from '../live/event-log';
import { findAuthor } from '../workspaces/authorship';
import type { Snapshots } from '../workspaces/snapshots';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import type { Workspaces } from '../workspaces/workspaces';
import { accountHolderOf } from './account-holder';
import type { SessionRow } from './chat';
import { finishRewind } from './copied-chat';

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
  { agents, workspaces, snapshots, host, log, url }: RuntimeDeps,
  session: SessionRow,
  token: string,
  signal: AbortSignal,
) {
  const { id: sessionId, projectId, taskId } = session;
  const policy = policyOf(session);
  const location = await workspaces.enter({ projectId, taskId, sessionId, by: null, signal }, policy.folder);
  await finishRewind({ log, workspaces, snapshots }, session, signal);
  const workspace = { ...location, startFolder: join(location.startFolder, policy.subfolder) };
  const plan = await agents.launchPlan({ projectId, id: session.agentId }, workspace.ref);
  const frozenRevision = session.claimedFrom === 'created' ? policy.agentRevision : null;
  if (frozenRevision !== null && frozenRevision !== plan.agent.revision) {
    throw new AppError('precondition', tablePhrase(endingText.agent_changed));
  }
  const tools = { url: host.serverUrlIn(workspace.ref, url), token, cli: host.cliIn(workspace.ref) };
  const { db } = log;
  const personId = await accountHolderOf(db, session);
  const holderId = plan.isSandboxed ? personId : null;
  const access = plan.isSandboxed ? await sandboxAccess({ db, host }, plan, holderId) : { env: plan.env };
  const profile = { ...plan.agent, model: session.model ?? plan.agent.model };
  const account = accountOf(profile, plan.isSandboxed ? { ...access, holderId } : null);
  const launch: Launch = {
    ...access,
    projectId,
    workspace: workspace.ref,
    purpose: 'agent',
    argv: plan.argv,
    cwd: workspace.startFolder,
    env: {
      ...authorVariables(await findAuthor(db, personId)),
      ...access.env,
      ...(policy.getsRepositoryVariables ? plainVariables(workspace.checkouts) : {}),
      [SESSION_URL_VARIABLE]: tools.url,
      [SESSION_TOKEN_VARIABLE]: token,
    },
    variableNames: plan.variableNames,
    tools: { url, token },
    readable: policy.readable,
  };
  return { plan, workspace, tools, launch, account };
}
