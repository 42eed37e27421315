import { existsSync } from 'node:fs';
import { lstat, rename, rmdir } from 'node:fs/promises';
import { hasOwnRepository, isSameState, objectsOf } from '@/domain/git-state';
import { type HostContext, workerWith } from '../context';
import { worktreeOf } from '../git/worktree';
import type { CheckoutRef, Checkouts, MadeCheckoutRef, WorkspaceRef } from '../host';
import { publishTaskBranch, readExportedState } from '../private-repository/export';
import { refreshBorrowed } from '../private-repository/refresh';
import type { CheckoutMaker } from './checkout-maker';
import { inspectCheckout } from './inspect';
import { notOurCheckout, saveToRepository } from './save-to-repository';
import { lendCopy } from './scratch';
import { runPostCheckoutHook, runSetupSteps } from './set-up';

export const isMade = (checkout: CheckoutRef): checkout is MadeCheckoutRef =>
  'gitDir' in checkout && typeof checkout.gitDir === 'string';

export function createCheckouts(context: HostContext, maker: CheckoutMaker): Checkouts {
  const { workers, sandboxes, layout } = context;
  const { unconfined } = workers;
  const workerOf = ({ workspace }: CheckoutRef) => workers.in(workspace);

  /** Commits of a run or a terminal are in no snapshot, and a task's branch outlives the task. */
  async function publishLastCommits(checkout: CheckoutRef) {
    if (
      !checkout.workspace.sandboxed ||
      checkout.workspace.placement ||
      !isMade(checkout) ||
      (await inspectCheckout(checkout))
    )
      return;
    // A checkout that git cannot read must still be deletable.
    await publishTaskBranch(context, checkout).catch(() => {});
  }

  /** A folder is removed from outside only once nothing in a sandbox can swap a part of it for a link. */
  async function removeCheckouts(workspace: WorkspaceRef, checkouts: CheckoutRef[]) {
    await Promise.all([sandboxes.endAll(workspace.id), workers.end(workspace.id)]);
    for (const { repository, path } of checkouts) await unconfined.removeWorktree({ repository, path });
  }

  return {
    inspect: inspectCheckout,
    make: (checkout, start, progress) => maker.make(checkout, start, progress),
    async setUp(checkout, progress, { runsHookAgain }) {
      const runHook = () =>
        runPostCheckoutHook(context, checkout, progress).catch(() => {
          progress.signal.throwIfAborted();
          return false;
        });
      const hasHookRun = !runsHookAgain || (await runHook());
      return (await runSetupSteps(context, checkout, progress)) && hasHookRun;
    },
    async mendLinks({ workspace, repository, path, copyPatterns }, log) {
      if (hasOwnRepository(workspace)) return;
      for (const line of await unconfined.mendCopiedLinks(repository, path, copyPatterns)) log(line);
    },
    refreshRefs: (checkout) => refreshBorrowed(context, checkout),

    readState: async (checkout) => (await readExportedState(context, checkout)).state,
    async snapshot(checkout, { last, thorough }) {
      const { state, isPartial } = await readExportedState(context, checkout, { thorough });
      if (!last || !isSameState(last, state))
        await unconfined.keepObjects(checkout.repository, checkout.workspace.id, objectsOf(state));
      return { state, isPartial, isBranchBehind: !(await publishTaskBranch(context, checkout, state)) };
    },
    keepLook: ({ repository, workspace }, userId, tree) => unconfined.keepLook(repository, workspace.id, userId, tree),
    dropSnapshots: ({ repository, workspace }, needed) => unconfined.dropObjects(repository, workspace.id, needed),
    async findRestoreObstacles(checkout, from, to) {
      const worker = await workerWith(context, checkout, objectsOf(to));
      return worker.findRestoreObstacles(worktreeOf(checkout), from, to);
    },
    async restore(checkout, from, to, options) {
      const worker = await workerWith(context, checkout, objectsOf(to));
      return worker.restoreState(worktreeOf(checkout), from, to, options);
    },

    listUnsavable: async (checkout) => (await workerOf(checkout).sortIgnored(checkout.path)).leftOut,
    async save(checkout, { isUnattended }) {
      const found = await lstat(checkout.path).catch(() => null);
      if (!found || found.isSymbolicLink()) return null;
      if (await inspectCheckout(checkout)) throw notOurCheckout(checkout);
      return saveToRepository(context, checkout, isUnattended);
    },
    async dropSavedCopies(checkout) {
      const copies = layout.savedCopiesOf(checkout);
      if (existsSync(copies)) await workerOf(checkout).removeFolder(copies);
    },
    async moveSavedCopiesAside(checkout) {
      const aside = `${checkout.path}.saved-${Date.now()}`;
      return (await workerOf(checkout).moveCopies(layout.savedCopiesOf(checkout), aside)) ? aside : null;
    },
    async moveAside({ path }, record) {
      const occupant = await lstat(path).catch(() => null);
      if (!occupant || occupant.isSymbolicLink()) return;
      const aside = `${path}.replaced-${Date.now()}`;
      await record(aside);
      await rename(path, aside);
    },
    async stow(workspace, checkouts) {
      await removeCheckouts(workspace, checkouts);
      // Only if empty: beside several checkouts, an agent may have left files of its own.
      if (layout.owns(workspace)) await rmdir(workspace.folder).catch(() => {});
    },
    async remove(workspace, checkouts) {
      for (const checkout of checkouts) await publishLastCommits(checkout);
      await removeCheckouts(workspace, checkouts);
      for (const { repository } of checkouts) await unconfined.dropObjects(repository, workspace.id, []);
      const withoutSandbox = { ...workspace, sandboxed: false, placement: undefined };
      const folders = [
        ...(layout.owns(workspace) ? [workspace.folder] : []),
        layout.savedCopies(withoutSandbox),
        layout.treeStore(withoutSandbox, workspace.id),
        layout.sandboxOf(workspace).top,
        layout.attachmentsOf(workspace),
      ];
      for (const folder of folders) await unconfined.removeFolder(folder);
    },

    scratchCopy: (original, work) => lendCopy(context, original, work),
  };
}
