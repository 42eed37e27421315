// What a workspace's branches need done without anyone asking now. It follows from stored rows, so a crash loses nothing.
import type { UpdateResult } from '@/domain/branch-standing';
import { AppError } from '@/domain/error';
import { storableText } from '@/domain/storable';
import { readBranch } from '../workspaces/branch-row';
import type { MadeCheckout } from '../workspaces/workspace-row';
import type { OpenWorkspace } from '../workspaces/workspaces';
import { briefAgents } from './agent-messages';
import { handOverConflicts } from './conflicts';
import type { MovingDeps } from './deps';
import { type FollowedBranch, isAgentAtWork, listBranchesOf } from './followed-branches';
import { mergeCommitIn } from './remote-commits';
import { changeBranch, currentProblem, stateId } from './standing-row';
import { compareNow, requestOfUpdate, UpdateRun } from './update-run';

const PROBLEM_CHARACTERS = 2000;

function needsFiles({ checkout: { lastState }, branch }: FollowedBranch) {
  const { move, update, conflict, failure, comparison } = branch;
  if (conflict && !conflict.isHandedOver) return true;
  if (currentProblem(failure, lastState) || currentProblem(conflict?.waits ?? null, lastState)) return false;
  return move !== null || update !== null || (comparison?.remoteChange?.kind === 'new_commits' && !lastState?.merging);
}

export const hasDueWork = (followed: FollowedBranch) => needsFiles(followed) || followed.branch.notice !== null;

/** Shows why it failed. An Update that has touched the files stays stored, so that it can be finished. */
async function storeFailure({ log, closing }: MovingDeps, checkout: MadeCheckout, error: unknown) {
  if (!(error instanceof AppError) || closing.aborted) throw error;
  const problem = storableText(error.message.slice(0, PROBLEM_CHARACTERS));
  const failure = { problem, stateId: stateId(checkout.lastState) };
  await log.commit((tx) =>
    changeBranch(tx, checkout, ({ move, conflict }) => (move || conflict ? { failure } : { failure, update: null })),
  );
  return error;
}

/** Continues each checkout's stored Update. One that fails does not hold up the others. */
export async function runUpdates(deps: MovingDeps, { title }: OpenWorkspace, checkouts: MadeCheckout[]) {
  const results: UpdateResult[] = [];
  const errors: AppError[] = [];
  for (const checkout of checkouts) {
    try {
      results.push(await new UpdateRun(deps, checkout, title).run());
    } catch (error) {
      // A refusing hook may have changed the files, and a problem is shown only with the files that it was met with.
      await deps.snapshots.capture([checkout]).catch(() => {});
      errors.push(await storeFailure(deps, checkout, error));
    }
  }
  // Conflicts go to the agent last, since no checkout may be changed once it works.
  for (const checkout of checkouts) {
    const { update } = await readBranch(deps.db, checkout);
    if (update) await handOverConflicts(deps, requestOfUpdate(update), checkouts);
  }
  return { results, errors };
}

async function takeNewCommitsIn(deps: MovingDeps, checkout: MadeCheckout) {
  const { branch, comparison } = await compareNow(deps, checkout);
  const change = comparison.remoteChange;
  if (!branch.update && change?.kind === 'new_commits' && change.commit)
    await mergeCommitIn(deps, checkout, change.commit);
}

export async function doDueWork(deps: MovingDeps, workspaceId: string) {
  const { db, log, workspaces } = deps;
  if (await isAgentAtWork(db, workspaceId)) return;
  const all = await listBranchesOf(db, workspaceId);
  for (const { checkout } of all.filter(({ branch }) => branch.notice !== null)) {
    await log.commit((tx) =>
      changeBranch(tx, checkout, async ({ notice }, users) =>
        notice && (await briefAgents(tx, users, notice)) ? { notice: null } : {},
      ),
    );
  }

  const due = all.filter(needsFiles);
  const [first] = due;
  if (!first) return;
  const request = { projectId: first.checkout.projectId, taskId: first.taskId, by: null };
  const isDue = ({ repositoryId }: MadeCheckout) => due.some(({ checkout }) => checkout.repositoryId === repositoryId);
  try {
    await workspaces.exclusively(request, async (workspace) => {
      if (await isAgentAtWork(db, workspaceId)) return;
      const checkouts = workspace.checkouts.filter(isDue);
      await runUpdates(deps, workspace, checkouts);
      if (await isAgentAtWork(db, workspaceId)) return;
      for (const checkout of checkouts) {
        await takeNewCommitsIn(deps, checkout).catch((error) => storeFailure(deps, checkout, error));
      }
    });
  } catch (error) {
    // The workspace could not be opened, which its own status shows. The next round tries again.
    if (!(error instanceof AppError)) throw error;
  }
}
