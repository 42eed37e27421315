import { applyEvent, type Chat, updateSession } from './chat';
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

/** The turn before it has already ended the step, unless that still waited for the agent's signal. */
export async function endWorkAfterTurn(chat: Chat) {
  const { task, session } = chat;
  const wasStopped = session.stopping;
  if (!(await applyEvent(chat, 'turn_ended'))) return;
  await closeOpenMessages(chat, 'tool', 'permission', 'form');
  await closeLaunch(chat, wasStopped ? 'cancelled' : 'finished');
  const hasSignalled = task.pendingMove?.reason === 'signal' && session.turnSummary !== null;
  if (wasStopped) await putNotice(chat, { code: 'stopped' });
  else if (hasSignalled) await completeTurn(chat, { wasStopped });
  await startNextTurn(chat);
}

export async function storeBackgroundWork(chat: Chat, hasBackgroundWork: boolean) {
  await updateSession(chat, { hasBackgroundWork });
  // Such an agent is not ended to make room, so its slot must hear of this.
  chat.tx.raise('session_changed', { sessionId: chat.session.id });
}
