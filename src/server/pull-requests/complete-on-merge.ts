import { isActive, isBusy, type Task } from '@/domain/task';
import { completingStep } from '@/domain/workflow';
import type { PullRequestRow } from '../db/schema/pull-requests';
import { readTask, tryLockTask } from '../tasks/task-row';
import { byRule, transition } from '../tasks/transition';
import { lockWorkflow } from '../workflows/workflows';
import { reportOn } from './commit-report';
import type { FollowingDeps } from './deps';
import { savePullRequest, updatePullRequest } from './pull-request-row';
import { findHeadTree } from './read-pull-request';

const hasUnmergedWork = ({ delivery }: Task) =>
  delivery.some(({ state, hasWork }) => state === 'open' || (state !== 'merged' && hasWork));

/** Moves the task of a merged pull request to its completing step, through the gate. It waits while the task is busy. */
export async function completeOnMerge(deps: FollowingDeps, pull: PullRequestRow) {
  const { db, log, branches } = deps;
  const { projectId, taskId, repositoryId } = pull;
  const task = await readTask(db, projectId, taskId);
  if (task.archived || task.state === 'cancelled' || task.state === 'failed') {
    return savePullRequest(log, pull, { completion: null });
  }
  if (isBusy(task)) return;

  await findHeadTree(deps, pull);
  const holdsTaskFiles = pull.headTree !== null && (await reportOn(deps, pull)).tree === pull.headTree;
  if (!holdsTaskFiles && pull.completion === 'due' && pull.isOurs && pull.headTree !== null) {
    // Someone may have pushed and merged between two polls.
    if ((await branches.takeIn({ projectId, taskId, repositoryId }, pull.headCommit, 'merge')) === 'busy') return;
    await savePullRequest(log, pull, { completion: 'taken_in' });
    return completeOnMerge(deps, pull);
  }

  await log.commit(async (tx) => {
    const current = await tryLockTask(tx, taskId);
    if (!current) return;
    await updatePullRequest(tx, pull, { completion: null });
    const workflow = await lockWorkflow(tx, current);
    const step = completingStep(workflow);
    // With several repositories, the last merge moves it.
    if (!step || current.archived || !isActive(current.state) || hasUnmergedWork(task)) return;
    const isAllMerged =
      holdsTaskFiles &&
      !task.delivery.some((other) => other.repositoryId !== repositoryId && other.pullRequest?.lacksWork);
    const intent = isAllMerged
      ? ({ type: 'move', step } as const)
      : ({ type: 'propose', step, reason: 'unmerged' } as const);
    await transition(tx, workflow, current, intent, byRule);
  });
}
