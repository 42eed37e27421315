// A status belongs to a commit, so pull requests that end in the same one have one status between them.
import { and, asc, eq, ne } from 'drizzle-orm';
import type { Db } from '../db/database';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import { type CommitReport, reportOn } from './commit-report';
import type { PullRequestDeps } from './deps';

export const listSharingCommit = (db: Db, { id, forgeId, path, headCommit }: PullRequestRow) =>
  db
    .select()
    .from(pullRequests)
    .where(
      and(
        eq(pullRequests.forgeId, forgeId),
        eq(pullRequests.path, path),
        eq(pullRequests.headCommit, headCommit),
        eq(pullRequests.state, 'open'),
        ne(pullRequests.id, id),
      ),
    )
    .orderBy(asc(pullRequests.ordinal));

/** Of a repository's followed pull requests, those whose status can change with another one. */
export const dependingOnOthers = (pulls: PullRequestRow[]) =>
  pulls.filter(
    ({ id, headCommit, postedStatus }) =>
      postedStatus?.hold === 'other_pull_request' ||
      pulls.some((other) => other.headCommit === headCommit && other.id !== id),
  );

/** Pull requests on one commit share its status, so it is a success only if each of them has earned that. */
export async function leastProven(deps: PullRequestDeps, own: CommitReport, others: PullRequestRow[]) {
  if (own.status.state !== 'success') return own;
  for (const other of others) {
    const { status } = await reportOn(deps, other);
    if (status.state !== 'success') return { ...own, status, hold: 'other_pull_request' } satisfies CommitReport;
  }
  return own;
}
