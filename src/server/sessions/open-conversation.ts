import type { OptionValue } from '@/domain/agent-options';
import type { ForkSource } from '@/domain/history';
import type { AgentConnection } from '../acp/agent-connection';
import { isRefusal } from '../acp/agent-failure';
import type { SessionTools } from '../acp/tool-server';
import type { LaunchPlan } from '../agents/agents';
import { setModelAndReadOffer } from '../agents/offered-controls';
import type { WorkspaceLocation } from '../workspaces/workspaces';
import type { SessionRow } from './chat';
import type { Notice } from './transcript';

/** Opens the conversation and sets its model, mode and options, which agents forget. Returns what the chat must be told. */
export async function openConversation(
  agent: AgentConnection,
  session: SessionRow,
  plan: LaunchPlan,
  workspace: WorkspaceLocation,
  tools: SessionTools,
  forkSource: ForkSource | null = null,
) {
  // A conversation without a turn has nothing to remember, and most agents never stored it.
  const earlierId = session.turnPosition > session.contextStart ? session.providerSessionId : null;
  const { providerSessionId, lostBecause } = await agent.open(workspace.startFolder, earlierId, tools, forkSource);
  const code = forkSource ? 'history_rebuilt' : 'context_rebuilt';
  // If the agent is still owed the transcript from an earlier start, the chat has this notice already.
  const notices: Notice[] = lostBecause && !session.owesContext ? [{ code, cause: lostBecause }] : [];
  if (!session.controls && workspace.checkouts.some(({ setup }) => setup !== 'done'))
    notices.push({ code: 'setup_failed' });

  const isReopened = providerSessionId === earlierId;
  const { refusals, offered, options } = await applySettings(agent, session, plan, isReopened);
  notices.push(...refusals.map((cause): Notice => ({ code: 'setting_refused', cause })));
  // A chat's own model, or a conversation that was taken up again, does not show what a new chat would be offered.
  const isUsual = session.model === null && !isReopened;
  const reportedCost = providerSessionId === session.providerSessionId ? session.reportedCost : 0;
  return {
    providerSessionId,
    reportedCost,
    owesContext: session.owesContext || lostBecause !== null,
    options,
    notices,
    offered: isUsual || !plan.agent.controls ? offered : {},
  };
}

/** The model comes first, because it decides which options there are. */
async function applySettings(agent: AgentConnection, session: SessionRow, plan: LaunchPlan, isReopened: boolean) {
  const model = session.model ?? plan.agent.model;
  const { controls: offered, refusal } = await setModelAndReadOffer(agent, model);
  const refusals = refusal === null ? [] : [`model "${model}": ${refusal}`];

  async function isTaken(name: string, value: OptionValue, setting: Promise<void>) {
    try {
      await setting;
      return true;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusals.push(`${name} "${value}": ${error.message}`);
      return false;
    }
  }

  const mode = session.mode ?? plan.mode;
  // Claude Code reopens a conversation in its mode, and would take a tenth of a second to be told it again.
  const hasMode = isReopened && agent.controls.mode?.current === mode;
  if (mode && !hasMode) await isTaken('mode', mode, agent.set('mode', mode));
  const options = { ...session.options };
  for (const [id, value] of Object.entries({ ...plan.agent.options, ...session.options })) {
    // The chat forgets a refused choice: with its option gone, nobody could take it back.
    if (!(await isTaken(id, value, agent.setOption(id, value)))) delete options[id];
  }
  return { refusals, offered, options };
}
