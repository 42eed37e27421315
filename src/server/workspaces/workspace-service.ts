import { type Actor, requireRole } from '@/domain/access';
import type {
  ChangesInput,
  CheckoutAddress,
  DeliveryInput,
  FileChangeInput,
  FindFilesInput,
  FolderInput,
  PathInput,
  RewindInput,
  WorkspaceAddress,
} from '@/domain/workspace-input';
import type { Db } from '../db/database';
import { listChanges, readChange } from './changes';
import type { Deliveries } from './deliveries';
import { findFiles, listFolder, locateFile, viewFile } from './file-browser';
import type { Snapshots } from './snapshots';
import { admit, checkoutOf, type Entry, workspaceView } from './workspace-row';
import type { Workspaces } from './workspaces';

/** A viewer sees a workspace's status with its task. Anything more takes a member. */
function entryOf(actor: Actor, { taskId, sessionId }: WorkspaceAddress): Entry {
  requireRole(actor, 'member');
  return { projectId: actor.projectId, taskId, sessionId, by: actor.name };
}

/** What a person can do with a task's workspace. */
export function createWorkspaceService(db: Db, workspaces: Workspaces, snapshots: Snapshots, deliveries: Deliveries) {
  const open = (actor: Actor, address: WorkspaceAddress) => workspaces.open(entryOf(actor, address));

  /** A task that never had a workspace has none to bring back. */
  async function reopen(entry: Entry, purpose: 'restore' | 'recreate') {
    if ((await admit(db, entry)).workspace.status !== 'none') await workspaces.open(entry, purpose);
    const { workspace, checkouts } = await admit(db, entry);
    return workspaceView(workspace, checkouts);
  }

  return {
    restore: (actor: Actor, address: WorkspaceAddress) => reopen(entryOf(actor, address), 'restore'),
    recreate: (actor: Actor, address: WorkspaceAddress) => reopen(entryOf(actor, address), 'recreate'),
    watch: (actor: Actor, address: WorkspaceAddress, signal: AbortSignal) =>
      workspaces.watch(entryOf(actor, address), signal),

    changes: async (actor: Actor, input: ChangesInput) => listChanges(db, await open(actor, input), input),
    fileChange: async (actor: Actor, input: FileChangeInput) => readChange(db, await open(actor, input), input),
    folder: async (actor: Actor, input: FolderInput) => listFolder(await open(actor, input), input),
    file: async (actor: Actor, input: PathInput) => viewFile(await open(actor, input), input),
    rawFile: async (actor: Actor, input: PathInput) => locateFile(await open(actor, input), input),
    findFiles: async (actor: Actor, input: FindFilesInput) => findFiles(await open(actor, input), input),
    async terminal(actor: Actor, address: CheckoutAddress, options?: { restart: boolean }) {
      const { runtime, checkouts } = await open(actor, address);
      return runtime.terminal(checkoutOf(checkouts, address.repositoryId), options);
    },

    snapshots: (actor: Actor, address: WorkspaceAddress) => snapshots.list(entryOf(actor, address)),
    rewind: (actor: Actor, input: RewindInput) => snapshots.rewind(entryOf(actor, input), input),
    commit: (actor: Actor, input: DeliveryInput) => deliveries.commit(entryOf(actor, input), input.message),
    merge: (actor: Actor, input: DeliveryInput) => deliveries.merge(entryOf(actor, input), input.message),
    push: (actor: Actor, input: DeliveryInput) => deliveries.push(entryOf(actor, input)),
    pullRequest: (actor: Actor, input: DeliveryInput) =>
      deliveries.openPullRequest(entryOf(actor, input), input.message),
  };
}
