import { and, eq, exists, inArray, isNotNull, or, sql } from 'drizzle-orm';
import { BRANCHES } from '@/domain/git-state';
import type { LastFetch } from '@/domain/repository-remote';
import { activeStates } from '@/domain/task';
import type { Db } from '../db/database';
import { pullRequests } from '../db/schema/pull-requests';
import { tasks } from '../db/schema/tasks';
import { workflowSources } from '../db/schema/workflow-files';
import { checkouts, repositories, workspaces } from '../db/schema/workspaces';

export const FETCH_INTERVAL_MS = 60_000;
const LONGEST_PAUSE_MS = 30 * 60_000;

/** Each try could ask a person for a password or a touch, or lock their account. So only a person tries again. */
export const waitsForPerson = (last: LastFetch | null) => last?.problem?.cause === 'sign_in';

/** The pause doubles with each failure. It is half an interval short, so that no round comes just too early. */
export function isFetchDue(last: LastFetch | null, now: Date) {
  if (!last) return true;
  const pause = Math.min(FETCH_INTERVAL_MS * 2 ** last.failures, LONGEST_PAUSE_MS) - FETCH_INTERVAL_MS / 2;
  return !waitsForPerson(last) && now.getTime() - Date.parse(last.triedAt) >= pause;
}

const isOnBoard = and(eq(tasks.archived, false), eq(tasks.observed, false));

/** Those with unfinished work that is not merged, or an open pull request; and clones that workflows are synced from. */
export function listFollowedRepositories(db: Db) {
  const work = db
    .select({ id: tasks.id })
    .from(checkouts)
    .innerJoin(tasks, eq(tasks.workspaceId, checkouts.workspaceId))
    .where(
      and(
        eq(checkouts.repositoryId, repositories.id),
        isNotNull(checkouts.baseCommit),
        isOnBoard,
        sql`${checkouts.standing} ->> 'isMerged' is distinct from 'true'`,
        // A task that is done may still have commits to deliver.
        or(
          inArray(tasks.state, activeStates),
          and(
            eq(tasks.state, 'completed'),
            sql`(${checkouts.standing} ->> 'ahead')::int > 0`,
            sql`not ${wasPulled(db)}`,
          ),
        ),
      ),
    );
  const openPulls = db
    .select({ id: pullRequests.id })
    .from(pullRequests)
    .where(and(eq(pullRequests.repositoryId, repositories.id), eq(pullRequests.state, 'open')));
  const syncs = db
    .select({ id: workflowSources.id })
    .from(workflowSources)
    .where(and(eq(workflowSources.repository, repositories.path), eq(repositories.isClone, true)));
  return db
    .select({ id: repositories.id, lastFetch: repositories.lastFetch })
    .from(repositories)
    .where(and(isNotNull(repositories.remoteUrl), or(exists(work), exists(openPulls), exists(syncs))));
}

/** Its pull request then decides, since git cannot tell that squashed work was merged. */
const wasPulled = (db: Db) =>
  exists(
    db
      .select({ id: pullRequests.id })
      .from(pullRequests)
      .where(and(eq(pullRequests.taskId, tasks.id), eq(pullRequests.repositoryId, checkouts.repositoryId))),
  );

/** The bases and the branches of the repository's tasks. Each may have a remote of its own. */
export async function listRefsInUse(db: Db, repositoryId: string) {
  const rows = await db
    .select({ baseRef: checkouts.baseRef, branch: workspaces.branch })
    .from(checkouts)
    .innerJoin(workspaces, eq(workspaces.id, checkouts.workspaceId))
    .innerJoin(tasks, eq(tasks.workspaceId, workspaces.id))
    .where(and(eq(checkouts.repositoryId, repositoryId), isOnBoard));
  return [...new Set(rows.flatMap(({ baseRef, branch }) => [baseRef, BRANCHES + branch]))];
}
