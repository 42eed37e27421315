import { type ListedFile, LOOSE_FILES } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { branchOfRef } from '@/domain/git-state';
import { imageTypeOf } from '@/domain/image-types';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { ChangedImageInput, ChangesInput, FileChangeInput } from '@/domain/workspace-input';
import type { Host, Range } from '@/host/host';
import type { Db } from '../db/database';
import { findLook } from './looks';
import { findSnapshot } from './snapshots';
import { checkoutOf, knownFork, type MadeCheckout, updateCheckout } from './workspace-row';
import type { OpenWorkspace } from './workspaces';

interface Deps {
  db: Db;
  host: Host;
}

/** One repository's changes, or the files that lie beside the repositories. */
interface ChangeGroup {
  repositoryId: string;
  name: string;
  baseBranch: string;
  total: number;
  files: ListedFile[];
  /** The commit or tree that the files are compared with. */
  from: string;
  /** The base branch holds all of this work. False unless the changes are those since the base. */
  isMerged: boolean;
}

type Scope = Pick<ChangesInput, 'snapshotId' | 'sinceLook'>;

async function rangeOfTurn(db: Db, { workspaceId, repositoryId, baseCommit }: MadeCheckout, snapshotId: string) {
  const { before = baseCommit, after = baseCommit } =
    (await findSnapshot(db, workspaceId, snapshotId)).trees[repositoryId] ?? {};
  return { from: before, to: after };
}

async function rangeOf(deps: Deps, checkout: MadeCheckout, scope: Scope, userId?: string): Promise<Range> {
  if (scope.snapshotId) return rangeOfTurn(deps.db, checkout, scope.snapshotId);
  if (scope.sinceLook && userId) return { from: (await findLook(deps, checkout, userId)).tree };
  return { from: knownFork(checkout) };
}

async function changesOfTurn({ db, host }: Deps, checkout: MadeCheckout, snapshotId: string, limit: number) {
  const range = await rangeOfTurn(db, checkout, snapshotId);
  return { ...(await host.files.changesBetween(checkout, range, limit)), from: range.from, isMerged: false };
}

async function changesSinceBase({ db, host }: Deps, checkout: MadeCheckout, limit: number) {
  const { forkCommit, total, files, isMerged } = await host.files.changes(checkout, limit);
  if (forkCommit !== knownFork(checkout)) await updateCheckout(db, checkout, { forkCommit });
  return { total, files, from: forkCommit, isMerged };
}

async function changesSinceLook(deps: Deps, checkout: MadeCheckout, userId: string, limit: number) {
  const [look, { from: forkCommit }] = await Promise.all([
    findLook(deps, checkout, userId),
    changesSinceBase(deps, checkout, 0),
  ]);
  return {
    ...(await deps.host.files.changesSince(checkout, look, forkCommit, limit)),
    from: look.tree,
    isMerged: false,
  };
}

async function looseGroup({ host }: Deps, { checkouts }: OpenWorkspace, limit: number): Promise<ChangeGroup | null> {
  const { total, files } = await host.files.looseChanges(checkouts, limit);
  if (total === 0) return null;
  return { repositoryId: LOOSE_FILES, name: '.', baseBranch: '', total, files, from: '', isMerged: false };
}

/** `userId` says whose look `sinceLook` means. No look holds loose files, so they are always listed with it. */
export async function listChanges(deps: Deps, workspace: OpenWorkspace, input: ChangesInput, userId?: string) {
  const { snapshotId, sinceLook, limit } = input;
  function changesOf(checkout: MadeCheckout) {
    if (snapshotId) return changesOfTurn(deps, checkout, snapshotId, limit);
    if (sinceLook && userId) return changesSinceLook(deps, checkout, userId, limit);
    return changesSinceBase(deps, checkout, limit);
  }
  const ofCheckout = async (checkout: MadeCheckout): Promise<ChangeGroup> => ({
    repositoryId: checkout.repositoryId,
    name: checkout.name,
    baseBranch: branchOfRef(checkout.baseRef).replace(/^refs\/remotes\//, ''),
    ...(await changesOf(checkout)),
  });
  const groups = await Promise.all([
    ...workspace.checkouts.map(ofCheckout),
    snapshotId ? null : looseGroup(deps, workspace, limit),
  ]);
  return groups.filter((group) => group !== null);
}

export async function readChange(deps: Deps, workspace: OpenWorkspace, input: FileChangeInput, userId?: string) {
  const { repositoryId, path, previousPath = null, whole, hidesWhitespace, withText } = input;
  const mostTextBytes = whole ? limits.diffBytes : limits.viewedFileBytes;
  const options = {
    mostLines: whole ? Number.MAX_SAFE_INTEGER : limits.diffLines,
    mostTextBytes: withText ? mostTextBytes : undefined,
    hidesWhitespace,
  };
  if (repositoryId === LOOSE_FILES) return deps.host.files.looseDiff(workspace.checkouts, path, options);
  const checkout = checkoutOf(workspace.checkouts, repositoryId);
  return deps.host.files.diff(checkout, await rangeOf(deps, checkout, input, userId), { path, previousPath }, options);
}

/** One side of a changed image, as git holds it. The file as it is now is read like any other. */
export async function readChangedImage(deps: Deps, workspace: OpenWorkspace, input: ChangedImageInput, userId: string) {
  const { repositoryId, path, side } = input;
  const checkout = checkoutOf(workspace.checkouts, repositoryId);
  const { from, to } = await rangeOf(deps, checkout, input, userId);
  const tree = side === 'before' ? from : to;
  const imageType = imageTypeOf(path);
  if (!tree || !imageType) throw new AppError('not_found', phrase`git holds no such image of ${path}.`);
  return { imageType, content: await deps.host.files.readImage(checkout, tree, path) };
}
