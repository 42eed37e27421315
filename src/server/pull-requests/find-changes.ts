import { and, eq, inArray } from 'drizzle-orm';
import { pullRequestCursors, pullRequests } from '../db/schema/pull-requests';
import type { LinkedRepository } from '../forges/forge-poller';
import { readForgeRow } from '../forges/forge-rows';
import { adopt } from './adopt';
import { byTime, type ForgeTime, mayHideChange } from './change-times';
import { askForge, type PullRequestDeps } from './deps';

const FIRST_LISTING = 500;

/** Marks the followed pull requests that have changed, with one request if none has. */
export async function findChanges(deps: PullRequestDeps, repository: LinkedRepository): Promise<ForgeTime> {
  const { db } = deps;
  const { projectId, repositoryId, path } = repository;
  const ofCursor = and(eq(pullRequestCursors.repositoryId, repositoryId), eq(pullRequestCursors.path, path));
  const ofRepository = and(eq(pullRequests.repositoryId, repositoryId), eq(pullRequests.path, path));
  const [cursor] = await db.select().from(pullRequestCursors).where(ofCursor);
  const followed = await db.select().from(pullRequests).where(ofRepository);
  const since = cursor?.since ?? followed.map(({ forgeUpdatedAt }) => forgeUpdatedAt).sort(byTime)[0];
  const changed = await askForge(deps, repository, null, (client) =>
    since ? client.pullsChangedSince(path, since) : client.listPulls(path, { limit: FIRST_LISTING }),
  );

  const newest =
    changed
      .map(({ updatedAt }) => updatedAt)
      .sort(byTime)
      .at(-1) ?? since;
  const time = { kind: (await readForgeRow(db, projectId, repository.forgeId)).kind, newest };
  const known = new Map(followed.map((row) => [row.number, row]));
  const changedIds = changed.flatMap(({ number, updatedAt, head, state }) => {
    const row = known.get(number);
    const isSame = row?.forgeUpdatedAt === updatedAt && row.headCommit === head.commit && row.state === state;
    return row && (!isSame || (row.readAt && mayHideChange(row, row.readAt, time))) ? row.id : [];
  });
  if (changedIds.length > 0) {
    await db.update(pullRequests).set({ needsRead: true }).where(inArray(pullRequests.id, changedIds));
  }
  await adopt(
    deps,
    repository,
    changed.filter(({ number }) => !known.has(number)),
  );

  if (newest && newest !== cursor?.since) {
    await db
      .insert(pullRequestCursors)
      .values({ ...repository, since: newest })
      .onConflictDoUpdate({
        target: [pullRequestCursors.repositoryId, pullRequestCursors.path],
        set: { since: newest },
      });
  }
  return time;
}
