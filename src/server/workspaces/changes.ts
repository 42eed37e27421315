import { limits } from '@/domain/limits';
import type { ChangesInput, FileChangeInput } from '@/domain/workspace-input';
import type { Db } from '../db/database';
import { changedFiles, fileChange, forkPoint, type Range } from '../git/changes';
import { branchOfRef } from '../git/repository';
import { findSnapshot } from './snapshots';
import { checkoutOf, type MadeCheckout, updateCheckout } from './workspace-row';
import type { OpenWorkspace } from './workspaces';

async function rangeOf(
  db: Db,
  { workspaceId, repositoryId, baseCommit, forkCommit }: MadeCheckout,
  snapshotId: string | undefined,
): Promise<Range> {
  if (!snapshotId) return { from: forkCommit ?? baseCommit };
  const { before = baseCommit, after = baseCommit } =
    (await findSnapshot(db, workspaceId, snapshotId)).trees[repositoryId] ?? {};
  return { from: before, to: after };
}

/** The base seldom moves, so the files are listed against the known one while git is asked whether it has. */
async function changesSinceBase(db: Db, checkout: MadeCheckout) {
  const { path, baseRef, baseCommit } = checkout;
  const known = checkout.forkCommit ?? baseCommit;
  const [files, forkCommit] = await Promise.all([
    changedFiles(path, { from: known }),
    forkPoint(path, baseRef, baseCommit, known),
  ]);
  if (forkCommit === known) return files;
  await updateCheckout(db, checkout, { forkCommit });
  return changedFiles(path, { from: forkCommit });
}

export function listChanges(db: Db, { checkouts }: OpenWorkspace, { snapshotId, limit }: ChangesInput) {
  return Promise.all(
    checkouts.map(async (checkout) => {
      const { repositoryId, name, path } = checkout;
      const files = await (snapshotId
        ? changedFiles(path, await rangeOf(db, checkout, snapshotId))
        : changesSinceBase(db, checkout));
      return {
        repositoryId,
        name,
        baseBranch: branchOfRef(checkout.baseRef),
        total: files.length,
        files: files.slice(0, limit),
      };
    }),
  );
}

export async function readChange(db: Db, { checkouts }: OpenWorkspace, input: FileChangeInput) {
  const { path, previousPath = null, whole } = input;
  const checkout = checkoutOf(checkouts, input.repositoryId);
  return fileChange(
    checkout.path,
    await rangeOf(db, checkout, input.snapshotId),
    { path, previousPath },
    whole ? Infinity : limits.diffLines,
  );
}
