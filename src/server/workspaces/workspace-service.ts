import { type Actor, requireRole } from '@/domain/access';
import type { Action } from '@/domain/team';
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
import type { EventLog } from '../live/event-log';
import { listChanges, readChange } from './changes';
import { previewArchive } from './cleanup';
import { type Deliveries, didAnything } from './deliveries';
import { findFiles, listFolder, locateFile, viewFile } from './file-browser';
import type { Snapshots } from './snapshots';
import { TerminalUsers } from './terminal-users';
import { admit, checkoutOf, type WorkspaceRequest, workspaceView } from './workspace-row';
import type { Workspaces } from './workspaces';

/** A viewer sees a workspace's status with its task. Anything more takes a member. */
function entryOf(actor: Actor, { taskId, sessionId }: WorkspaceAddress): WorkspaceRequest {
  requireRole(actor, 'member');
  return { projectId: actor.projectId, taskId, sessionId, by: actor.name };
}

/** What a person can do with a task's workspace. */
export function createWorkspaceService(
  log: EventLog,
  workspaces: Workspaces,
  snapshots: Snapshots,
  deliveries: Deliveries,
) {
  const { db } = log;
  const terminalUsers = new TerminalUsers(log);
  const open = (actor: Actor, address: WorkspaceAddress) => workspaces.open(entryOf(actor, address), 'view');

  /** A task that never had a workspace has none to bring back. */
  async function reopen(entry: WorkspaceRequest, purpose: 'restore' | 'recreate') {
    if ((await admit(db, entry)).workspace.status !== 'none') await workspaces.open(entry, purpose);
    const { workspace, checkouts } = await admit(db, entry);
    return workspaceView(workspace, checkouts);
  }

  /** Once it has been done, it goes on the task's trail. */
  const recorded =
    <Input extends WorkspaceAddress, Result>(
      action: Action,
      run: (entry: WorkspaceRequest, input: Input) => Promise<Result>,
      isNews: (result: Result) => boolean = () => true,
    ) =>
    async (person: Actor, input: Input) => {
      requireRole(person, 'member');
      const result = await run(entryOf(person, input), input);
      if (isNews(result))
        await log.commit(async (tx) => tx.raise('person_acted', { person, taskId: input.taskId, action }));
      return result;
    };

  return {
    restore: (actor: Actor, address: WorkspaceAddress) => reopen(entryOf(actor, address), 'restore'),
    recreate: (actor: Actor, address: WorkspaceAddress) => reopen(entryOf(actor, address), 'recreate'),
    async skipSetup(actor: Actor, address: WorkspaceAddress) {
      const entry = entryOf(actor, address);
      await workspaces.skipSetup(entry);
      const { workspace, checkouts } = await admit(db, entry);
      return workspaceView(workspace, checkouts);
    },
    archivePreview: (actor: Actor, address: WorkspaceAddress) => previewArchive(db, entryOf(actor, address)),
    watch: (actor: Actor, address: WorkspaceAddress, signal: AbortSignal) =>
      workspaces.watch(entryOf(actor, address), signal),

    changes: async (actor: Actor, input: ChangesInput) => listChanges(db, await open(actor, input), input),
    fileChange: async (actor: Actor, input: FileChangeInput) => readChange(db, await open(actor, input), input),
    folder: async (actor: Actor, input: FolderInput) => listFolder(await open(actor, input), input),
    file: async (actor: Actor, input: PathInput) => viewFile(await open(actor, input), input),
    rawFile: async (actor: Actor, input: PathInput) => locateFile(await open(actor, input), input),
    findFiles: async (actor: Actor, input: FindFilesInput) => findFiles(await open(actor, input), input),
    async terminal(actor: Actor, address: CheckoutAddress, options?: { restart: boolean }) {
      requireRole(actor, 'member');
      return terminalUsers.admit(actor, async () => {
        const { runtime, checkouts } = await open(actor, address);
        return () => runtime.terminal(checkoutOf(checkouts, address.repositoryId), options);
      });
    },

    snapshots: (actor: Actor, address: WorkspaceAddress) => snapshots.list(entryOf(actor, address)),
    rewind: recorded('rewound', (entry, input: RewindInput) => snapshots.rewind(entry, input)),
    commit: recorded(
      'committed',
      (entry, { message }: DeliveryInput) => deliveries.commit(entry, message),
      didAnything,
    ),
    merge: recorded('merged', (entry, { message }: DeliveryInput) => deliveries.merge(entry, message), didAnything),
    push: recorded('pushed', (entry) => deliveries.push(entry), didAnything),
    pullRequest: recorded(
      'proposed',
      (entry, { message }: DeliveryInput) => deliveries.openPullRequest(entry, message),
      didAnything,
    ),
  };
}
