import { and, eq, gt, inArray, lte } from 'drizzle-orm';
import { afterReset, isPast, nextRetry, type UsageLimit } from '@/domain/usage-limit';
import { only } from '../db/database';
import { usageLimits } from '../db/schema/usage-limits';
import type { Tx } from '../live/event-log';
import { type LimitRow, limitOfAccount, limitView } from '../sessions/limit-hold';

type AccountAddress = Pick<LimitRow, 'projectId' | 'account'>;

/** Stores that a turn on the account met its limit. `namedReset` is the time that the agent gave. */
export async function recordLimit(tx: Tx, address: AccountAddress, namedReset: string | null): Promise<UsageLimit> {
  const { db, now } = tx;
  const known = only(
    await db
      .insert(usageLimits)
      .values({ ...address, since: now, metAt: now, retryAt: now })
      .onConflictDoUpdate({ target: [usageLimits.projectId, usageLimits.account], set: { metAt: now } })
      .returning(),
  );
  // A time that has passed is wrong, since the limit still holds. Going by it would try again without a pause.
  const resetsAt = [namedReset, limitView(known).resetsAt].find((time) => time && !isPast(time, now));
  const times = { resetsAt: resetsAt ? new Date(resetsAt) : null, retryAt: retryTime(known, resetsAt ?? null, now) };
  await db.update(usageLimits).set(times).where(limitOfAccount(address.projectId, address.account));
  tx.raise('usage_limit_changed', {});
  return limitView({ ...known, ...times });
}

function retryTime({ since, retryAt }: LimitRow, resetsAt: string | null, now: Date) {
  const pause = nextRetry(since, now);
  if (!resetsAt) return pause;
  // Some providers say "retry in 30s" all day. Once such a time has proved wrong, the usual pause applies too.
  const hasOutlasted = since < retryAt && retryAt <= now;
  return hasOutlasted && pause > afterReset(resetsAt) ? pause : afterReset(resetsAt);
}

/** A turn succeeded. One that began before the limit was met may have had its last answer before that, too. */
export async function liftLimit(tx: Tx, { projectId, account }: AccountAddress, turnBeganAt: Date) {
  await tx.db.delete(usageLimits).where(and(limitOfAccount(projectId, account), lte(usageLimits.metAt, turnBeganAt)));
  tx.raise('usage_limit_changed', {});
}

/** Lets one chat try a limit with no known end, and keeps the others waiting. False if another was first. */
export async function claimRetry(tx: Tx, { projectId, account, since }: LimitRow) {
  const claimed = await tx.db
    .update(usageLimits)
    .set({ retryAt: nextRetry(since, tx.now) })
    .where(and(limitOfAccount(projectId, account), lte(usageLimits.retryAt, tx.now)))
    .returning();
  return claimed.length > 0;
}

export async function isAnyLimited(tx: Tx, projectId: string, accounts: string[]) {
  const holds = and(
    eq(usageLimits.projectId, projectId),
    inArray(usageLimits.account, accounts),
    gt(usageLimits.retryAt, tx.now),
  );
  return (await tx.db.$count(usageLimits, holds)) > 0;
}
