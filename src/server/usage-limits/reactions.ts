import { waitAfterLimit } from '@/domain/usage-limit';
import type { Agents } from '../agents/agents';
import type { EventLog, Tx } from '../live/event-log';
import type { Signals } from '../live/signal';
import { type Chat, updateSession } from '../sessions/chat';
import { closeLaunch } from '../sessions/launch-record';
import { mayWaitForLimit, readLimit, setLimitWait } from '../sessions/limit-hold';
import { hasQueued } from '../sessions/queue';
import { completeTurn } from '../sessions/step-triggers';
import { readTurnMessage } from '../sessions/transcript';
import { liftLimit, recordLimit } from './account-limits';
import { tryFallback } from './switch-agent';
import { hasWorked, queueUnfinishedTurn } from './unfinished-turn';
import { lockChat, waitByItself } from './waits';

/** All of it commits with the change that causes it, so a crash loses no message and hands none over twice. */
export function reactToLimits(log: EventLog, agents: Agents) {
  log.during('turn_ended', followTurn);

  log.during('limit_wait_began', async (address, tx) => {
    const chat = await lockChat(tx, address);
    const wait = chat?.session.limitWait;
    if (!chat || !wait) return;
    const fallback = await tryFallback(chat, agents);
    if (fallback === 'switched') return;
    if (wait.status === 'offered') return setLimitWait(chat, { ...wait, fallback });
    await waitByItself(chat, { ...wait, fallback });
  });

  log.during('waiting_queue_changed', async (address, tx) => {
    const chat = await lockChat(tx, address);
    if (!chat?.session.limitWait || (await hasQueued(chat))) return;
    await setLimitWait(chat, null);
    await closeLaunch(chat, 'cancelled');
    // Only the message that was removed kept the last turn from ending its step.
    const { state, turnEnding } = chat.session;
    if (state === 'waiting_for_input' && turnEnding === 'finished') await completeTurn(chat, { wasStopped: false });
  });
}

async function followTurn({ ending, turnPosition, ...address }: Signals['turn_ended'], tx: Tx) {
  const chat = await lockChat(tx, address);
  if (!chat) return;
  if (ending.kind === 'out_of_quota') return meetLimit(chat, ending);
  if (chat.session.limitRetry) await updateSession(chat, { limitRetry: null });
  const limit = (ending.kind === 'finished' || ending.kind === 'asked') && (await readLimit(tx.db, chat.session));
  const message = limit && (await readTurnMessage(tx.db, { id: chat.session.id, turnPosition }));
  if (message) await liftLimit(tx, limit, new Date(message.createdAt));
}

async function meetLimit(chat: Chat, { cause, resetsAt }: { cause: string; resetsAt: string | null }) {
  const { tx, task, session } = chat;
  if (!session.account) return;
  const limit = await recordLimit(tx, { projectId: task.projectId, account: session.account.key }, resetsAt);
  if (!mayWaitForLimit(chat)) return;
  if (session.limitWait) {
    // Work that the agent began by itself met the limit for which its chat already waits.
    if (session.limitWait.continuesAt) await waitByItself(chat, session.limitWait);
    return;
  }
  const didWork = await hasWorked(chat, cause);
  await queueUnfinishedTurn(chat, didWork);
  // A chat that got to work is past the limit that it waited for. This is a new one.
  await setLimitWait(chat, waitAfterLimit(limit, didWork ? null : session.limitRetry, tx.now));
  tx.raise('limit_wait_began', { taskId: task.id, sessionId: session.id });
}
