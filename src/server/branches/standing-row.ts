import { isDeepStrictEqual } from 'node:util';
import { and, asc, eq } from 'drizzle-orm';
import { type BranchStanding, type UpdateProgress, unknownStanding } from '@/domain/branch-standing';
import { type CheckoutState, commitsOf } from '@/domain/git-state';
import type { BranchRow, StoredProblem } from '../db/schema/branches';
import { tasks } from '../db/schema/tasks';
import { checkouts } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { publishTask, type TaskRow, tryLockTask } from '../tasks/task-row';
import { type CheckoutKey, readBranch, updateBranch } from '../workspaces/branch-row';
import { lockWorkspace } from '../workspaces/workspace-row';

const NAMED_CONFLICTS = 5;

export const stateId = (state: CheckoutState | null) =>
  state ? [state.branch, ...commitsOf(state), state.tree].join(' ') : '';

/** A problem is about the files that it was met with. */
export const currentProblem = (stored: StoredProblem | null, state: CheckoutState | null) =>
  stored?.stateId === stateId(state) ? stored.problem : null;

function progressOf({ update, conflict, failure }: BranchRow, state: CheckoutState | null): UpdateProgress | null {
  const problem = currentProblem(failure, state);
  if (conflict) return { stage: 'resolving', problem: problem ?? conflict.waits?.problem ?? null };
  if (problem) return { stage: 'failed', problem };
  return update && { stage: update.stage, problem: null };
}

function standingOf(branch: BranchRow, state: CheckoutState | null): BranchStanding {
  const { comparison, conflict, pushed, ghUrl } = branch;
  const { base, ahead = 0, behind = 0, hasWork = false, mergedIn } = comparison?.withBase ?? {};
  const conflicts = [...new Set([...(conflict?.paths ?? []), ...(comparison?.withBase.conflicts ?? [])])];
  return {
    base: (behind > 0 && base?.name) || null,
    ahead,
    behind,
    conflicts: conflicts.slice(0, NAMED_CONFLICTS),
    conflictCount: conflicts.length,
    remoteChange: comparison?.remoteChange ?? null,
    update: progressOf(branch, state),
    hasWork,
    isPushed: pushed !== null,
    isMerged: Boolean(mergedIn),
    ghUrl,
  };
}

/** A subtask may borrow its parent's workspace, so several tasks can show one checkout. Archived ones are left out. */
async function lockTasksOf(tx: Tx, workspaceId: string, options?: { mayMove: boolean }) {
  const users = await tx.db
    .select({ id: tasks.id })
    .from(tasks)
    .where(eq(tasks.workspaceId, workspaceId))
    .orderBy(asc(tasks.borrowsWorkspace), asc(tasks.id));
  const locked: TaskRow[] = [];
  for (const { id } of users) {
    const task = await tryLockTask(tx, id, options);
    if (task && !task.archived) locked.push(task);
  }
  return locked;
}

/**
 * Changes a branch's row, and publishes the standing that follows from it if that changed. It does nothing once the
 * workspace has been removed. A `change` that can move a task needs `mayMove`.
 */
export async function changeBranch(
  tx: Tx,
  checkout: CheckoutKey,
  change: (branch: BranchRow, users: TaskRow[]) => Partial<BranchRow> | Promise<Partial<BranchRow>>,
  { mayMove = false } = {},
) {
  const { workspaceId, repositoryId } = checkout;
  const users = await lockTasksOf(tx, workspaceId, { mayMove });
  if (!(await lockWorkspace(tx, workspaceId))) return;
  const before = await readBranch(tx.db, checkout);
  const fields = await change(before, users);
  if (Object.keys(fields).length > 0) await updateBranch(tx.db, checkout, fields);

  const isOwn = and(eq(checkouts.workspaceId, workspaceId), eq(checkouts.repositoryId, repositoryId));
  const [shown] = await tx.db.select().from(checkouts).where(isOwn);
  if (!shown) return;
  const standing = standingOf({ ...before, ...fields }, shown.lastState);
  if (isDeepStrictEqual(standing, { ...unknownStanding, ...shown.standing })) return;
  await tx.db.update(checkouts).set({ standing }).where(isOwn);
  for (const { id } of users) publishTask(tx, id, { isChange: false });
}
