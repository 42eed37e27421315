import type { PullRequestRow } from '../db/schema/pull-requests';
import type { ForgePull } from '../forges/forge-client';
import { findTaskRow } from '../tasks/task-row';
import { findRepository } from '../workspaces/repositories';
import { askForge, type FollowingDeps } from './deps';
import { fieldsOf, savePullRequest } from './pull-request-row';

/** Reads a pull request with its reviews and its CI. The caller holds its task's turn in `PullRequests`. */
export async function readPullRequest(deps: FollowingDeps, pull: PullRequestRow) {
  const { log, clock, feedback } = deps;
  const { path, number } = pull;
  await storeSeen(deps, pull, await askForge(deps, pull, null, (client) => client.pull(path, number)));
  await feedback.readThreads(pull);
  if (pull.state === 'open') {
    const review = await askForge(deps, pull, null, (client) => client.reviewState(path, number));
    await savePullRequest(log, pull, { review });
    await readCi(deps, pull);
  }
  // Someone may have written over the receipt or the status.
  await savePullRequest(log, pull, { readAt: clock.now(), publishedFor: null });
}

export async function readCi(deps: FollowingDeps, pull: PullRequestRow) {
  // Polls read the CI that was read longest ago. Note the time first, so one that keeps failing starves no other.
  await savePullRequest(deps.log, pull, { ciReadAt: deps.clock.now() });
  await findHeadTree(deps, pull);
  const ci = await deps.feedback.readCi(pull);
  const hadCi = pull.hadCi || (ci !== 'none' && pull.headTree !== null);
  if (ci !== pull.ci || hadCi !== pull.hadCi) await savePullRequest(deps.log, pull, { ci, hadCi });
}

/** Stores what the forge has just answered. */
export async function storeSeen({ log, clock }: FollowingDeps, pull: PullRequestRow, seen: ForgePull) {
  const fields: Partial<PullRequestRow> = fieldsOf(seen);
  const hasNewHead = seen.head.commit !== pull.headCommit;
  if (hasNewHead) Object.assign(fields, { headTree: null, ci: 'none', ciReadAt: null, pushesWhenProven: false });
  if (hasNewHead || seen.updatedAt !== pull.forgeUpdatedAt) {
    Object.assign(fields, { changedAt: clock.now(), needsRead: true });
  }
  if (seen.state === 'merged' && pull.state !== 'merged') fields.completion = 'due';
  // Whoever asked for the merge had seen another base, or an earlier commit of someone else's work.
  const isOtherChange = seen.base !== pull.baseBranch || (hasNewHead && !pull.isOurs);
  if (seen.state !== 'open' || isOtherChange) fields.mergeWhenReady = null;
  await savePullRequest(log, pull, fields);
}

/** Fetches the last commit if someone else pushed it. A stranger's commit is fetched only once a member allows it. */
export async function findHeadTree({ db, log, host, fetcher }: FollowingDeps, pull: PullRequestRow) {
  if (pull.headTree !== null) return;
  const { projectId, repositoryId, headCommit } = pull;
  const { path } = await findRepository(db, projectId, repositoryId);
  const isHere = async () => (await host.repositories.commitOf(path, headCommit)) !== null;
  const user = { projectId, userId: null };
  if (pull.isOurs && !(await isHere())) await fetcher.fetch(user, repositoryId);
  const { provesPull } = await findTaskRow(db, projectId, pull.taskId);
  if (!provesPull?.isFork && !(await isHere())) await fetcher.fetchRef(user, repositoryId, pull.headRef);
  if (!(await isHere())) return;
  await savePullRequest(log, pull, { headTree: await host.repositories.treeOf(path, headCommit) });
}
