import { applyEvent, type Chat, updateSession } from './chat';
import type { TurnFacts } from './end-turn';
import { closeLaunch, openLaunch } from './launch-record';
import { completeTurn } from './step-triggers';
import { closeOpenMessages, putNotice } from './transcript';
import { startNextTurn } from './turns';

/**
 * The agent has begun to work without a message. The session runs as in a turn, so the task shows it, Merge is refused,
 * and the checks follow. Nothing happens if a turn is under way, since that covers the work.
 */
export async function beginWorkAfterTurn(chat: Chat) {
  if (!(await applyEvent(chat, 'turn_started'))) return;
  await updateSession(chat, { turns: chat.session.turns + 1, worksAfterTurn: true });
  await openLaunch(chat, 'running');
}

/** The turn before has already ended the step, unless that waited for this work, or for what the agent said in it. */
function endsStep({ task, session }: Chat) {
  if (task.pendingMove?.reason === 'signal') return session.turnSummary !== null;
  if (task.pendingMove?.reason === 'background') return !session.hasBackgroundWork;
  return task.requestedMove !== null && session.turnEnding === 'finished';
}

export async function endWorkAfterTurn(chat: Chat, { goesOn }: TurnFacts) {
  const wasStopped = chat.session.stopping;
  if (!(await applyEvent(chat, 'turn_ended'))) return;
  if (!goesOn || wasStopped) await closeOpenMessages(chat, 'tool', 'permission', 'form');
  await closeLaunch(chat, wasStopped ? 'cancelled' : 'finished');
  if (wasStopped) await putNotice(chat, { code: 'stopped' });
  else if (endsStep(chat)) await completeTurn(chat, { wasStopped });
  await startNextTurn(chat);
}

export async function storeBackgroundWork(chat: Chat, hasBackgroundWork: boolean) {
  await updateSession(chat, { hasBackgroundWork });
  // An agent with background work is not ended to free a slot, so its runtime must hear of the change.
  chat.tx.raise('session_changed', { sessionId: chat.session.id });
}
