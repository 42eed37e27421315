import { accepts } from '@/domain/agent-options';
import { PLAN_MODE } from '@/domain/plan-first';
import type { SessionAction } from '@/domain/workflow';
import type { AgentConnection } from '../acp/agent-connection';
import { isRefusal } from '../acp/agent-failure';
import type { LaunchPlan } from '../agents/agents';
import { type Chat, type SessionRow, updateSession } from './chat';
import { putNotice } from './transcript';
import type { TranscriptWriter } from './transcript-writer';

/** Codex's plan mode is this option, and none of its modes. */
export const PLAN_OPTION = 'collaboration_mode';
const PLAN_INSTRUCTION = 'You are in a planning step. Read what you need, change no file, and reply with a plan.';

/** A step's mode is only stored. The agent gets it before its next turn, so a running one is not disturbed. */
export async function storeModes(chat: Chat, actions: SessionAction[]) {
  for (const action of actions) {
    if (action.type === 'enable_plan_mode') await updateSession(chat, { planMode: true });
    if (action.type === 'disable_plan_mode') await updateSession(chat, { planMode: false });
    if (action.type === 'set_session_mode') await updateSession(chat, { mode: action.mode, planMode: false });
  }
}

const planOptionOf = ({ controls }: AgentConnection) =>
  controls.options?.find((option) => option.id === PLAN_OPTION && accepts(option, PLAN_MODE));

function wantedMode(agent: AgentConnection, session: SessionRow, plan: LaunchPlan, plans: boolean) {
  const offer = agent.controls.mode;
  const offered = offer?.choices.map(({ id }) => id) ?? [];
  if (plans && offered.includes(PLAN_MODE)) return PLAN_MODE;
  const leavesPlan = offer?.current === PLAN_MODE && plan.mode !== PLAN_MODE;
  return session.mode ?? (leavesPlan ? (plan.mode ?? offered.find((id) => id !== PLAN_MODE)) : undefined);
}

function wantedPlanOption(agent: AgentConnection, session: SessionRow, plan: LaunchPlan, plans: boolean) {
  const option = planOptionOf(agent);
  if (option?.type !== 'select') return undefined;
  const chosen = session.options[PLAN_OPTION] ?? plan.agent.options[PLAN_OPTION];
  return plans ? PLAN_MODE : (chosen ?? option.choices.find(({ id }) => id !== PLAN_MODE)?.id);
}

/** Puts the agent in the mode that its session asks for. An agent without a plan mode gets an instruction instead. */
export async function applyStepMode(
  agent: AgentConnection,
  session: SessionRow,
  plan: LaunchPlan,
  writer: TranscriptWriter,
) {
  async function trySetting(what: string, setting: Promise<void>, ifRefused: Partial<SessionRow> = {}) {
    try {
      await setting;
      await writer.commit((chat) => updateSession(chat, { controls: agent.controls }));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await writer.commit(async (chat) => {
        await updateSession(chat, { controls: agent.controls, ...ifRefused });
        await putNotice(chat, { code: 'setting_refused', cause: `${what}: ${error.message}` });
      });
    }
  }

  const plans = session.planMode || session.planFirst;
  const mode = wantedMode(agent, session, plan, plans);
  if (mode && mode !== agent.controls.mode?.current)
    await trySetting(`mode "${mode}"`, agent.set('mode', mode), { mode: null });
  const value = wantedPlanOption(agent, session, plan, plans);
  if (value && value !== planOptionOf(agent)?.current)
    await trySetting(`${PLAN_OPTION} "${value}"`, agent.setOption(PLAN_OPTION, value));

  const isInPlanMode = agent.controls.mode?.current === PLAN_MODE || planOptionOf(agent)?.current === PLAN_MODE;
  return plans && !isInPlanMode ? [PLAN_INSTRUCTION] : [];
}
