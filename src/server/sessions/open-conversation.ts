import type { LocalApi } from '@/domain/local-api';
import type { AgentConnection } from '../acp/agent-connection';
import { isRefusal } from '../acp/agent-failure';
import type { LaunchPlan } from '../agents/agents';
import type { WorkspaceLocation } from '../workspaces/workspaces';
import type { SessionRow } from './chat';
import type { Notice } from './transcript';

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
