import type { SessionAction } from '@/domain/workflow';
import type { AgentConnection } from '../acp/agent-connection';
import { isRefusal } from '../acp/agent-failure';
import type { LaunchPlan } from '../agents/agents';
import { type Chat, type SessionRow, updateSession } from './chat';
import { putNotice } from './transcript';
import type { TranscriptWriter } from './transcript-writer';

const PLAN = 'plan';
const PLAN_INSTRUCTION = 'You are in a planning step. Read what you need, change no file, and reply with a plan.';

/** A step's mode is only stored. The agent gets it before its next turn, so a running one is not disturbed. */
export async function storeModes(chat: Chat, actions: SessionAction[]) {
  for (const action of actions) {
    if (action.type === 'enable_plan_mode') await updateSession(chat, { planMode: true });
    if (action.type === 'disable_plan_mode') await updateSession(chat, { planMode: false });
    if (action.type === 'set_session_mode') await updateSession(chat, { mode: action.mode, planMode: false });
  }
}

/** Puts the agent in the mode that its session asks for. An agent without a plan mode gets an instruction instead. */
export async function applyStepMode(
  agent: AgentConnection,
  session: SessionRow,
  plan: LaunchPlan,
  writer: TranscriptWriter,
) {
  const offer = agent.controls.mode;
  const offered = offer?.choices.map(({ id }) => id) ?? [];
  const plans = session.planMode && offered.includes(PLAN);
  const leavesPlan = offer?.current === PLAN && plan.mode !== PLAN;
  const usual = leavesPlan ? (plan.mode ?? offered.find((id) => id !== PLAN)) : undefined;
  const wanted = plans ? PLAN : (session.mode ?? usual);
  if (wanted && wanted !== offer?.current) {
    try {
      await agent.set('mode', wanted);
      await writer.commit((chat) => updateSession(chat, { controls: agent.controls }));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await writer.commit(async (chat) => {
        await updateSession(chat, { mode: null });
        await putNotice(chat, { code: 'setting_refused', cause: `mode "${wanted}": ${error.message}` });
      });
    }
  }
  return session.planMode && agent.controls.mode?.current !== PLAN ? [PLAN_INSTRUCTION] : [];
}
