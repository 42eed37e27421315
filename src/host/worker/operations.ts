// All that a worker can be asked. Arguments and results travel as JSON.
import { accountOperations } from '../accounts/operations';
import { branchOperations } from '../branches/operations';
import { capacityOperations } from '../capacity/operations';
import * as bringBack from '../checkouts/bring-back';
import * as copyIgnored from '../checkouts/copy-ignored';
import * as ignoredFiles from '../checkouts/ignored-files';
import * as restore from '../checkouts/restore';
import * as save from '../checkouts/save';
import * as savedCopies from '../checkouts/saved-copies';
import { cleanOperations } from '../clean/operations';
import * as commits from '../delivery/commits';
import * as refusals from '../delivery/refusals';
import * as browse from '../files/browse';
import * as editFile from '../files/edit-file';
import { fileVersion } from '../files/file-version';
import * as looseFiles from '../files/loose-files';
import * as plainFiles from '../files/plain-files';
import { removeFolder } from '../files/remove-folder';
import { orderChanges } from '../git/change-list';
import { changedFiles, fileChange, ignoredEntries, readImageAsBase64 } from '../git/changes';
import * as committedFiles from '../git/committed-files';
import { lenientFilterOptions, unconvertedFiles } from '../git/filters';
import * as forkPoint from '../git/fork-point';
import * as hiddenRefs from '../git/hidden-refs';
import * as hooks from '../git/hooks';
import { identityFor } from '../git/identity';
import { combineWork } from '../git/merge';
import { branchTipBefore } from '../git/reflog';
import * as remotes from '../git/remotes';
import * as repository from '../git/repository';
import { revertChange } from '../git/revert';
import { commitState, overlooksFiles, readState } from '../git/snapshot';
import * as status from '../git/status';
import { statusDigest } from '../git/status-digest';
import * as treeEntries from '../git/tree-entries';
import { nestedRepositories } from '../git/unsaved-work';
import { listChangesSince, listWorkingChanges } from '../git/working-changes';
import { addEmptyWorktree, removeWorktree, unregisterWorktreesIn } from '../git/worktree';
import * as create from '../private-repository/create';
import * as mirrorObjects from '../private-repository/mirror-objects';
import * as objects from '../private-repository/objects';
import * as packedAnswers from '../private-repository/packed-answers';
import * as seed from '../private-repository/seed';
import { remoteOperations } from '../remotes/operations';
import * as folders from '../repositories/folders';
import * as hashFolder from '../trees/hash-folder';

export const operations = {
  ...accountOperations,
  ...capacityOperations,
  ...branchOperations,
  ...remoteOperations,
  ...cleanOperations,
  ...bringBack,
  ...browse,
  ...commits,
  ...committedFiles,
  ...copyIgnored,
  ...create,
  ...editFile,
  ...folders,
  ...forkPoint,
  ...hashFolder,
  ...hiddenRefs,
  ...hooks,
  ...ignoredFiles,
  ...looseFiles,
  ...mirrorObjects,
  ...objects,
  ...packedAnswers,
  ...plainFiles,
  ...refusals,
  ...remotes,
  ...repository,
  ...restore,
  ...save,
  ...savedCopies,
  ...seed,
  ...status,
  ...treeEntries,
  addEmptyWorktree,
  branchTipBefore,
  changedFiles,
  combineWork,
  commitState,
  fileChange,
  fileVersion,
  identityFor,
  ignoredEntries,
  lenientFilterOptions,
  listChangesSince,
  listWorkingChanges,
  nestedRepositories,
  orderChanges,
  overlooksFiles,
  readImageAsBase64,
  readState,
  removeFolder,
  removeWorktree,
  revertChange,
  statusDigest,
  unconvertedFiles,
  unregisterWorktreesIn,
};

/** The same, as the host calls them. */
export type Operations = {
  [Name in keyof typeof operations]: (
    ...args: Parameters<(typeof operations)[Name]>
  ) => Promise<Awaited<ReturnType<(typeof operations)[Name]>>>;
};
