import { type ChangedFile, LOOSE_FILES } from '@/domain/diff';
import { branchOfRef } from '@/domain/git-state';
import { limits } from '@/domain/limits';
import type { ChangesInput, FileChangeInput } from '@/domain/workspace-input';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { findSnapshot } from './snapshots';
import { checkoutOf, type MadeCheckout, updateCheckout } from './workspace-row';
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

async function changesOfTurn({ db, host }: Deps, checkout: MadeCheckout, snapshotId: string, limit: number) {
  const files = await host.trees.changedFiles(
    host.trees.storeOf(checkout),
    await rangeOfTurn(db, checkout, snapshotId),
  );
  return { total: files.length, files: files.slice(0, limit), isMerged: false };
}

async function changesSinceBase({ db, host }: Deps, checkout: MadeCheckout, limit: number) {
  const { forkCommit, total, files, isMerged } = await host.files.changes(checkout, limit);
  if (forkCommit !== knownFork(checkout)) await updateCheckout(db, checkout, { forkCommit });
  return { total, files, isMerged };
}

async function looseGroup({ host }: Deps, { checkouts }: OpenWorkspace, limit: number): Promise<ChangeGroup | null> {
  const { total, files } = await host.files.looseChanges(checkouts, limit);
  return total > 0 ? { repositoryId: LOOSE_FILES, name: '.', baseBranch: '', total, files, isMerged: false } : null;
}

export async function listChanges(deps: Deps, workspace: OpenWorkspace, { snapshotId, limit }: ChangesInput) {
  const ofCheckout = async (checkout: MadeCheckout): Promise<ChangeGroup> => ({
    repositoryId: checkout.repositoryId,
    name: checkout.name,
    baseBranch: branchOfRef(checkout.baseRef).replace(/^refs\/remotes\//, ''),
    ...(await (snapshotId
      ? changesOfTurn(deps, checkout, snapshotId, limit)
      : changesSinceBase(deps, checkout, limit))),
  });
  const groups = await Promise.all([
    ...workspace.checkouts.map(ofCheckout),
    snapshotId ? null : looseGroup(deps, workspace, limit),
  ]);
  return groups.filter((group) => group !== null);
}

export async function readChange({ db, host }: Deps, workspace: OpenWorkspace, input: FileChangeInput) {
  const { repositoryId, snapshotId, path, previousPath = null } = input;
  const mostLines = input.whole ? Number.MAX_SAFE_INTEGER : limits.diffLines;
  if (repositoryId === LOOSE_FILES) return host.files.looseDiff(workspace.checkouts, path, mostLines);
  const checkout = checkoutOf(workspace.checkouts, repositoryId);
  const range = snapshotId ? await rangeOfTurn(db, checkout, snapshotId) : { from: knownFork(checkout) };
  return host.files.diff(checkout, range, { path, previousPath }, mostLines);
}
