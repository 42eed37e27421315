import { and, eq } from 'drizzle-orm';
import { type Db, only } from '../db/database';
import { raceBases } from '../db/schema/races';
import { tasks } from '../db/schema/tasks';
import type { Checkout } from './workspace-row';

/** Null unless the workspace is an entrant's. `commit` is null until one of the race's entrants has a checkout. */
export async function findRaceBase(db: Db, { workspaceId, repositoryId }: Checkout) {
  const rows = await db
    .select({ raceId: tasks.entrantOfId, commit: raceBases.commit })
    .from(tasks)
    .leftJoin(raceBases, and(eq(raceBases.raceId, tasks.entrantOfId), eq(raceBases.repositoryId, repositoryId)))
    .where(eq(tasks.workspaceId, workspaceId));
  return rows.flatMap(({ raceId, commit }) => (raceId ? { raceId, commit } : []))[0] ?? null;
}

/** Returns the commit that holds, which is another if a rival was first. */
export async function pinRaceBase(db: Db, raceId: string, { projectId, repositoryId }: Checkout, commit: string) {
  const pinned = await db
    .insert(raceBases)
    .values({ projectId, raceId, repositoryId, commit })
    .onConflictDoUpdate({ target: [raceBases.raceId, raceBases.repositoryId], set: { raceId } })
    .returning();
  return only(pinned).commit;
}
