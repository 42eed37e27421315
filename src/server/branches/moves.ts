// The one way in which a checkout's HEAD and files are changed: the move is stored, made, and then marked as done.
import { AppError } from '@/domain/error';
import type { CheckoutState } from '@/domain/git-state';
import { listPaths } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import { isActive } from '@/domain/task';
import type { PendingMove } from '../db/schema/branches';
import type { Tx } from '../live/event-log';
import { requestProof } from '../tasks/gate';
import type { TaskRow } from '../tasks/task-row';
import { withNotesOf } from '../workspaces/notes';
import { type MadeCheckout, publishWorkspace, updateCheckout } from '../workspaces/workspace-row';
import { briefAgents } from './agent-messages';
import type { MovingDeps } from './deps';
import { changeBranch } from './standing-row';

export async function captureState({ snapshots }: MovingDeps, checkout: MadeCheckout, options?: { thorough: boolean }) {
  const state: CheckoutState | undefined = (await snapshots.capture([checkout], options))[checkout.repositoryId];
  if (!state) throw new Error('A capture gave no state.');
  return state;
}

export async function proveAgain(tx: Tx, users: TaskRow[]) {
  for (const task of users) if (isActive(task.state) || task.state === 'completed') await requestProof(tx, task);
}

/** What it replaces is kept as a snapshot first. `move.from` comes from a thorough capture. */
export async function makeMove(deps: MovingDeps, checkout: MadeCheckout, move: PendingMove) {
  const { log, host, snapshots } = deps;
  const { isRebasing, ignoredFiles } = await host.checkouts.findRestoreObstacles(checkout, move.from, move.to);
  if (isRebasing) {
    throw new AppError(
      'precondition',
      phrase`${checkout.name} is in the middle of a rebase. Finish or abort it first.`,
    );
  }
  if (ignoredFiles.length > 0) {
    throw new AppError(
      'conflict',
      phrase`This would overwrite ignored files of ${checkout.name}, which no snapshot holds. Move them away first:\n${listPaths(ignoredFiles)}`,
    );
  }
  await snapshots.keepBeforeUpdate(checkout, move.from, move.to);
  await log.commit((tx) => changeBranch(tx, checkout, () => ({ move })));
  await finishMove(deps, checkout, move);
}

/** Also for one that a crash cut short. */
export async function finishMove(deps: MovingDeps, checkout: MadeCheckout, move: PendingMove) {
  const { db, log, host, activity, closing } = deps;
  const moved = await host.branches.move(checkout, await captureState(deps, checkout), move, closing);
  if (!moved) {
    await log.commit((tx) => changeBranch(tx, checkout, () => ({ move: null })));
    throw new AppError(
      'conflict',
      phrase`${checkout.name} was edited while it was being updated. Look at its changes, and update again.`,
    );
  }
  closing.throwIfAborted();
  await captureState(deps, checkout);
  if (moved.unconverted.length > 0) {
    await updateCheckout(db, checkout, { notes: withNotesOf('unconverted', checkout, moved.unconverted) });
  }
  await log.commit(async (tx) => {
    await recordFinishedMove(tx, checkout, move);
    if (moved.unconverted.length > 0) await publishWorkspace(tx, checkout.workspaceId);
  });
  activity.tell(checkout.workspaceId, { type: 'files_changed' });
  if (moved.problem) throw new AppError('precondition', moved.problem);
}

/** Clears the stored move, in one commit with all that follows from it. */
function recordFinishedMove(
  tx: Tx,
  checkout: MadeCheckout,
  { to, conflict, source, notice, rebasesPushed }: PendingMove,
) {
  return changeBranch(
    tx,
    checkout,
    async ({ update, fetchedFor }, users) => {
      if (update && !update.hasMoved) {
        tx.raise('person_acted', { person: update.person, taskId: update.taskId, action: 'updated' });
      }
      // What was brought in has just been fetched, so the proof need not fetch it again.
      const done = {
        fetchedFor: [source, ...fetchedFor.slice(0, 1)],
        move: null,
        failure: null,
        update: update && { ...update, hasMoved: true },
      };
      if (conflict) {
        // The checks wait for the resolution: now they could only fail on the markers.
        const { entries: _, ...open } = conflict;
        return { ...done, conflict: { ...open, isHandedOver: false, waits: null } };
      }
      await proveAgain(tx, users);
      const isBriefed = await briefAgents(tx, users, notice);
      return { ...done, ...(!isBriefed && { notice }), ...(rebasesPushed && { rebasedTo: to.head }) };
    },
    { mayMove: true },
  );
}
