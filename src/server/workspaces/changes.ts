import { type ChangedFile, LOOSE_FILES } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { ChangesInput, FileChangeInput } from '@/domain/workspace-input';
import { changedFiles, fileChange, newFileChange } from '@/host/git/changes';
import { forkPoint, isMergedInto } from '@/host/git/fork-point';
import { branchOfRef } from '@/host/git/repository';
import { addedFile, withLineCounts, workingChanges } from '@/host/git/working-changes';
import type { Db } from '../db/database';
import { looseFiles } from './loose-files';
import { findSnapshot } from './snapshots';
import { checkoutOf, type MadeCheckout, updateCheckout } from './workspace-row';
import type { OpenWorkspace } from './workspaces';

/** One repository's changes, or the files that lie beside the repositories. */
interface ChangeGroup {
  repositoryId: string;
  name: string;
  baseBranch: string;
  total: number;
  files: ChangedFile[];
  /** The base branch holds all of this work. Always false for a single turn's changes. */
  isMerged: boolean;
}

const knownFork = ({ forkCommit, baseCommit }: MadeCheckout) => forkCommit ?? baseCommit;

async function rangeOfTurn(db: Db, { workspaceId, repositoryId, baseCommit }: MadeCheckout, snapshotId: string) {
  const { before = baseCommit, after = baseCommit } =
    (await findSnapshot(db, workspaceId, snapshotId)).trees[repositoryId] ?? {};
  return { from: before, to: after };
}

async function changesOfTurn(db: Db, checkout: MadeCheckout, snapshotId: string, limit: number) {
  const files = await changedFiles(checkout.path, await rangeOfTurn(db, checkout, snapshotId));
  return { total: files.length, files: files.slice(0, limit), isMerged: false };
}

/** The base seldom moves, so the files are listed against the known one while git is asked whether it has. */
async function changesSinceBase(db: Db, checkout: MadeCheckout, limit: number) {
  const { path, baseRef, baseCommit } = checkout;
  const since = async (fork: string) => {
    const [files, isMerged] = await Promise.all([workingChanges(checkout, fork), isMergedInto(path, baseRef, fork)]);
    return { total: files.length, files: await withLineCounts(path, files.slice(0, limit)), isMerged };
  };
  const known = knownFork(checkout);
  const [changes, forkCommit] = await Promise.all([since(known), forkPoint(path, baseRef, baseCommit, known)]);
  if (forkCommit === known) return changes;
  await updateCheckout(db, checkout, { forkCommit });
  return since(forkCommit);
}

async function looseGroup(workspace: OpenWorkspace, limit: number): Promise<ChangeGroup | null> {
  const paths = await looseFiles(workspace);
  if (paths.length === 0) return null;
  const files = await withLineCounts(workspace.folder, paths.slice(0, limit).map(addedFile));
  return { repositoryId: LOOSE_FILES, name: '.', baseBranch: '', total: paths.length, files, isMerged: false };
}

export async function listChanges(db: Db, workspace: OpenWorkspace, { snapshotId, limit }: ChangesInput) {
  const ofCheckout = async (checkout: MadeCheckout): Promise<ChangeGroup> => ({
    repositoryId: checkout.repositoryId,
    name: checkout.name,
    baseBranch: branchOfRef(checkout.baseRef),
    ...(await (snapshotId ? changesOfTurn(db, checkout, snapshotId, limit) : changesSinceBase(db, checkout, limit))),
  });
  const groups = await Promise.all([
    ...workspace.checkouts.map(ofCheckout),
    snapshotId ? null : looseGroup(workspace, limit),
  ]);
  return groups.filter((group) => group !== null);
}

export async function readChange(db: Db, workspace: OpenWorkspace, input: FileChangeInput) {
  const { repositoryId, snapshotId, path, previousPath = null } = input;
  const mostLines = input.whole ? Infinity : limits.diffLines;
  if (repositoryId === LOOSE_FILES) {
    if (!(await looseFiles(workspace)).includes(path))
      throw new AppError('not_found', `There is no file ${path} beside the repositories.`);
    return newFileChange(workspace.folder, path, mostLines);
  }
  const checkout = checkoutOf(workspace.checkouts, repositoryId);
  const range = snapshotId ? await rangeOfTurn(db, checkout, snapshotId) : { from: knownFork(checkout) };
  return fileChange(checkout.path, range, { path, previousPath }, mostLines);
}
