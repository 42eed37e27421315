import { and, eq } from 'drizzle-orm';
import { isLive } from '@/domain/session';
import { policyOf } from '@/domain/session-policy';
import { heldBy, isPast, type LimitRetry, type LimitWait, type UsageLimit } from '@/domain/usage-limit';
import type { Db } from '../db/database';
import { usageLimits } from '../db/schema/usage-limits';
import { publishTask } from '../tasks/task-row';
import { type Chat, type SessionRow, updateSession } from './chat';
import { hasQueued } from './queue';

export type LimitRow = typeof usageLimits.$inferSelect;

export const limitView = ({ resetsAt, retryAt }: LimitRow): UsageLimit => ({
  resetsAt: resetsAt?.toISOString() ?? null,
  retryAt: retryAt.toISOString(),
});

export const limitOfAccount = (projectId: string, account: string) =>
  and(eq(usageLimits.projectId, projectId), eq(usageLimits.account, account));

export async function readLimit(db: Db, { projectId, account }: SessionRow): Promise<LimitRow | undefined> {
  if (!account) return undefined;
  return (await db.select().from(usageLimits).where(limitOfAccount(projectId, account.key)))[0];
}

/** A contract, a run or a race has frozen its agent and cannot wait, so its session neither waits nor changes hands. */
export function mayWaitForLimit({ task, session }: Chat) {
  const { run, mayDelegate } = policyOf(session);
  return run === null && mayDelegate && task.entrantOfId === null;
}

export async function setLimitWait(chat: Chat, limitWait: LimitWait | null, limitRetry: LimitRetry | null = null) {
  await updateSession(chat, { limitWait, limitRetry });
  publishTask(chat.tx, chat.task.id);
}

/** Whether the queue waits for a usage limit. A session's account is known only once its process has started. */
export async function holdForLimit(chat: Chat) {
  const { tx, task, session } = chat;
  const { limitWait, limitRetry, state } = session;
  if (limitWait?.status === 'offered' && !session.queueWaits) {
    // A new message, or Continue, goes on after a limit as it does after any failed turn.
    await setLimitWait(chat, null, { waitsAgain: null });
    return false;
  }
  if (limitWait) return isLive(state);
  if (limitRetry || state !== 'waiting_for_input' || !session.hasRuntime || !mayWaitForLimit(chat)) return false;
  const row = (await hasQueued(chat)) && (await readLimit(tx.db, session));
  if (!row || isPast(limitView(row).retryAt, tx.now)) return false;
  await setLimitWait(chat, heldBy(limitView(row)));
  tx.raise('limit_wait_began', { taskId: task.id, sessionId: session.id });
  return true;
}
