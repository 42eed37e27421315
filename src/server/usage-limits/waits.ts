import { isActive } from '@/domain/task';
import type { LimitWait } from '@/domain/usage-limit';
import type { Tx } from '../live/event-log';
import { type Chat, listSessions, updateSession } from '../sessions/chat';
import { closeLaunch, openLaunch } from '../sessions/launch-record';
import { setLimitWait } from '../sessions/limit-hold';
import { releaseIfIdle, wake } from '../sessions/turns';
import { noteFailure, tryLockTask } from '../tasks/task-row';

const NEEDS_A_CHOICE = 'The agent reached its usage limit.';

export async function lockChat(tx: Tx, { taskId, sessionId }: { taskId: string; sessionId: string }) {
  const task = await tryLockTask(tx, taskId);
  const session = (await listSessions(tx.db, taskId)).find(({ id }) => id === sessionId);
  return task && session && ({ tx, task, session } satisfies Chat);
}

/** A chat that goes on by itself needs nobody, so it leaves Needs you, and its work counts as queued. */
export async function waitByItself(chat: Chat, wait: LimitWait) {
  await setLimitWait(chat, wait);
  await clearChatFailure(chat);
  // Its slot goes to an agent that can work. On a completed task, that would show the chat as ended.
  if (isActive(chat.task.state)) await releaseIfIdle(chat);
  // The end of a process closes its launch, which a restart would then report as lost.
  if (!chat.session.hasRuntime) await openLaunch(chat, 'queued');
}

export async function waitForPerson(chat: Chat, { resetsAt, fallback }: LimitWait) {
  await setLimitWait(chat, { status: 'offered', resetsAt, continuesAt: null, fallback });
  await updateSession(chat, { queueWaits: true });
  await closeLaunch(chat, 'finished');
  await noteFailure(chat.tx, chat.task, 'chat', NEEDS_A_CHOICE);
}

/** Sends the next message, whatever is known of the account. */
export async function goOn(chat: Chat, waitsAgain: LimitWait | null) {
  await setLimitWait(chat, null, { waitsAgain });
  await updateSession(chat, { queueWaits: false });
  await clearChatFailure(chat);
  // Only a new process reads new credentials, as when someone has signed in to another account meanwhile.
  await releaseIfIdle(chat);
  await wake(chat);
}

export async function clearChatFailure({ tx, task }: Chat) {
  if (task.failure?.of === 'chat') await noteFailure(tx, task, 'chat', null);
}
