import { and, eq, sql } from 'drizzle-orm';
import { mergeWaitOf } from '@/domain/merge-readiness';
import type { MergeWait } from '@/domain/pull-request';
import { storableText } from '@/domain/storable';
import type { TaskDelivery } from '@/domain/task-delivery';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import { ForgeError } from '../forges/forge-error';
import { publishTask, readTask, tryLockTask } from '../tasks/task-row';
import { askForge, type FollowingDeps } from './deps';
import { keepCurrent } from './keep-current';
import { readPullRequest } from './read-pull-request';

/** How long CI gets to report on a commit, in a repository where it has reported before. */
const CI_START_MS = 5 * 60_000;

/** A merge that the forge refused is tried again only when the pull request `wasRead` just now. */
export async function mergeIfReady(deps: FollowingDeps, pull: PullRequestRow, { wasRead }: { wasRead: boolean }) {
  const wasRefused = pull.mergeWhenReady?.waitsFor === 'forge';
  if (!(await isReady(deps, pull)) || (wasRefused && !wasRead)) return;
  if (!wasRefused) {
    await readPullRequest(deps, pull);
    if (pull.state === 'open') await keepCurrent(deps, pull);
    if (!(await isReady(deps, pull))) return;
  }
  if (!pull.mergeWhenReady) return;

  const { userId, method } = pull.mergeWhenReady;
  const { path, number, headCommit: commit } = pull;
  try {
    await askForge(deps, pull, userId, (client) => client.mergePull(path, number, { method, commit }));
  } catch (error) {
    // A person's token that fails concerns only this merge. After `away`, the merge may have been made.
    if (!(error instanceof ForgeError) || error.failure === 'away') throw error;
    return noteWait(deps, pull, 'forge', storableText(error.message));
  }
  await readPullRequest(deps, pull);
}

const isHeldBack = ({ pullRequest, hasWork, state }: TaskDelivery) =>
  pullRequest ? pullRequest.lacksWork : hasWork && state === 'unpublished';

/** Stores what it waits for, if anything. */
async function isReady(deps: FollowingDeps, pull: PullRequestRow) {
  const { db, clock } = deps;
  if (pull.state !== 'open' || !pull.mergeWhenReady) return false;
  const { delivery } = await readTask(db, pull.projectId, pull.taskId);
  const {
    pullRequest,
    conflicts = [],
    update,
  } = delivery.find(({ repositoryId }) => repositoryId === pull.repositoryId) ?? {};
  if (pullRequest?.number !== pull.number || !pullRequest.mergeWhenReady) return false;

  const hadCi = and(eq(pullRequests.repositoryId, pull.repositoryId), eq(pullRequests.hadCi, true));
  const isRecent = clock.now().getTime() - pull.changedAt.getTime() < CI_START_MS;
  const awaitsCi = isRecent && (await db.$count(pullRequests, hadCi)) > 0;
  // The proof is of the work in all repositories together.
  const lacksWork = delivery.some(isHeldBack) || (Boolean(update) && update?.stage !== 'failed');
  const wait = mergeWaitOf({ ...pullRequest, lacksWork, hasConflicts: conflicts.length > 0, awaitsCi });
  if (wait) await noteWait(deps, pull, wait, null);
  return wait === null;
}

async function noteWait({ log }: FollowingDeps, pull: PullRequestRow, waitsFor: MergeWait, refusal: string | null) {
  const asked = pull.mergeWhenReady;
  if (!asked || (asked.waitsFor === waitsFor && asked.refusal === refusal)) return;
  const wait = JSON.stringify({ waitsFor, refusal });
  await log.commit(async (tx) => {
    if (!(await tryLockTask(tx, pull.taskId, { mayMove: false }))) return;
    // If it was called off meanwhile, the column is null, and stays so.
    await tx.db
      .update(pullRequests)
      .set({ mergeWhenReady: sql`${pullRequests.mergeWhenReady} || ${wait}::text::jsonb` })
      .where(eq(pullRequests.id, pull.id));
    publishTask(tx, pull.taskId, { isChange: false });
  });
  pull.mergeWhenReady = { ...asked, waitsFor, refusal };
}
