import { limits } from '@/domain/limits';
import type { ChangesInput, FileChangeInput } from '@/domain/workspace-input';
import type { Db } from '../db/database';
import { changedFiles, fileChange, forkPoint, type Range } from '../git/changes';
import { findSnapshot } from './snapshots';
import { checkoutOf, type MadeCheckout, updateCheckout } from './workspace-row';
import type { OpenWorkspace } from './workspaces';

async function rangeOf(
  db: Db,
  { workspaceId, repositoryId, baseCommit }: MadeCheckout,
  snapshotId: string | undefined,
): Promise<Range> {
  if (!snapshotId) return { from: baseCommit };
  const { before = baseCommit, after = baseCommit } =
    (await findSnapshot(db, workspaceId, snapshotId)).trees[repositoryId] ?? {};
  return { from: before, to: after };
}

/** The base seldom moves, so the files are listed against the known one while git is asked whether it has. */
async function changesSinceBase(db: Db, checkout: MadeCheckout) {
  const { path, baseBranch, baseCommit: known } = checkout;
  const [files, baseCommit] = await Promise.all([
    changedFiles(path, { from: known }),
    forkPoint(path, baseBranch, known),
  ]);
  if (baseCommit === known) return files;
  await updateCheckout(db, checkout, { baseCommit });
  return changedFiles(path, { from: baseCommit });
}

export function listChanges(db: Db, { checkouts }: OpenWorkspace, { snapshotId, limit }: ChangesInput) {
  return Promise.all(
    checkouts.map(async (checkout) => {
      const { repositoryId, name, baseBranch, path } = checkout;
      const files = await (snapshotId
        ? changedFiles(path, await rangeOf(db, checkout, snapshotId))
        : changesSinceBase(db, checkout));
      return { repositoryId, name, baseBranch, total: files.length, files: files.slice(0, limit) };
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
