import { isDeepStrictEqual } from 'node:util';
import { and, eq } from 'drizzle-orm';
import type { ForgeProblem } from '@/domain/forge';
import { forges, personalForgeTokens } from '../db/schema/forges';
import type { EventLog } from '../live/event-log';
import { lockProject } from '../team/projects';
import type { ForgeAccess } from './forge-access';
import { isPersonalToken, publishForges } from './forge-rows';

export const isWaiting = (problem: ForgeProblem | null, now: Date): problem is ForgeProblem & { retryAt: string } =>
  problem?.retryAt != null && new Date(problem.retryAt) > now;

/** An outage is the forge's, whoever met it. Any other problem is the token's, and is dropped if that was replaced. */
function holderOf({ forge, userId, encryptedToken }: ForgeAccess, cause: ForgeProblem['cause']) {
  if (cause === 'away') return { table: forges, where: eq(forges.id, forge.id) };
  if (userId === null) {
    return { table: forges, where: and(eq(forges.id, forge.id), eq(forges.encryptedToken, encryptedToken)) };
  }
  return {
    table: personalForgeTokens,
    where: and(isPersonalToken(forge.id, userId), eq(personalForgeTokens.encryptedToken, encryptedToken)),
  };
}

function changeProblem(
  log: EventLog,
  access: ForgeAccess,
  cause: ForgeProblem['cause'],
  change: (stored: ForgeProblem | null, now: Date) => ForgeProblem | null,
) {
  const { table, where } = holderOf(access, cause);
  return log.commit(async (tx) => {
    await lockProject(tx, access.forge.projectId);
    const [row] = await tx.db.select({ problem: table.problem }).from(table).where(where);
    if (!row) return;
    const problem = change(row.problem, tx.now);
    if (isDeepStrictEqual(problem, row.problem)) return;
    await tx.db.update(table).set({ problem }).where(where);
    await publishForges(tx, access.forge.projectId);
  });
}

export const storeProblem = (log: EventLog, access: ForgeAccess, met: Omit<ForgeProblem, 'since'>) =>
  changeProblem(log, access, met.cause, (stored, now) => {
    // A request that was already under way must not make us forget when the forge said to come back.
    if (isWaiting(stored, now) && (met.retryAt ?? '') < stored.retryAt) return stored;
    return { ...met, since: stored?.cause === met.cause ? stored.since : now.toISOString() };
  });

/** `over` is the problem as it stood before the call that went well. One that was met since then stays. */
export const clearProblem = (log: EventLog, access: ForgeAccess, over: ForgeProblem) =>
  changeProblem(log, access, over.cause, (stored) => (isDeepStrictEqual(stored, over) ? null : stored));
