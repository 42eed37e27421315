import { eq } from 'drizzle-orm';
import { forges } from '../db/schema/forges';
import { pollFailures } from '../db/schema/poll-failures';
import type { EventLog } from '../live/event-log';
import { lockProject } from '../team/projects';
import { publishForges } from './forge-rows';
import { findLinkedRepository, type LinkedRepository } from './linked-repositories';

/** Stores and shows why a repository's poll failed, or with null that it did not. */
export async function storePollFailure(log: EventLog, repository: LinkedRepository, message: string | null) {
  const { projectId, forgeId, repositoryId } = repository;
  const isItsRow = eq(pollFailures.repositoryId, repositoryId);
  const [stored] = await log.db.select().from(pollFailures).where(isItsRow);
  if ((stored?.message ?? null) === message) return;

  await log.commit(async (tx) => {
    await lockProject(tx, projectId);
    const [forge] = await tx.db.select({ problem: forges.problem }).from(forges).where(eq(forges.id, forgeId));
    // While the whole forge has a problem, that is the cause, and it is shown once.
    if (message !== null && forge?.problem) return;
    await tx.db.delete(pollFailures).where(isItsRow);
    if (message !== null && (await findLinkedRepository(tx.db, repositoryId))?.forgeId === forgeId) {
      await tx.db.insert(pollFailures).values({ repositoryId, projectId, forgeId, message });
    }
    await publishForges(tx, projectId);
  });
}
