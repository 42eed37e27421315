import { asc, inArray } from 'drizzle-orm';
import { unknownStanding } from '@/domain/branch-standing';
import { type PullRequestSummary, shownPullRequest } from '@/domain/pull-request';
import { deliveryOf } from '@/domain/task-delivery';
import type { Db } from '../db/database';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import type { Checkout } from '../workspaces/workspace-row';

/** A task's tree names one tree for each checkout, in their order. */
export const treeOfCheckout = (taskTree: string | null, checkouts: Checkout[], repositoryId: string) =>
  taskTree?.split('+')[checkouts.findIndex((checkout) => checkout.repositoryId === repositoryId)] ?? null;

function summarise(pull: PullRequestRow, tree: string | null): PullRequestSummary {
  const { number, url, title, state, isDraft, isOurs, review, ci, postedStatus, problem } = pull;
  const posted = postedStatus?.commit === pull.headCommit ? postedStatus : null;
  const merge = pull.mergeWhenReady;
  return {
    number,
    url,
    title,
    state,
    isDraft,
    isOurs,
    review,
    ci,
    unresolvedThreads: pull.unresolvedThreads,
    status: posted?.state ?? null,
    statusHold: posted?.hold ?? null,
    lacksWork: tree !== null && pull.headTree !== null && tree !== pull.headTree,
    mergeWhenReady: merge && { by: merge.by, method: merge.method, waitsFor: merge.waitsFor, refusal: merge.refusal },
    problem,
  };
}

/** Reads the pull requests of these tasks at once, and returns a function that gives a task's `delivery`. */
export async function readDeliveries(db: Db, taskIds: string[]) {
  const pulls = await db
    .select()
    .from(pullRequests)
    .where(inArray(pullRequests.taskId, taskIds))
    .orderBy(asc(pullRequests.ordinal));
  return (task: { id: string; tree: string | null }, checkouts: Checkout[]) =>
    checkouts.map((checkout) => {
      const { repositoryId } = checkout;
      const pull = shownPullRequest(
        pulls.filter((each) => each.taskId === task.id && each.repositoryId === repositoryId),
      );
      const summary = pull ? summarise(pull, treeOfCheckout(task.tree, checkouts, repositoryId)) : null;
      return deliveryOf(checkout, { ...unknownStanding, ...checkout.standing }, summary);
    });
}
