import { type Actor, requireRole } from '@/domain/access';
import type { ActivityAction } from '@/domain/team';
import type {
  ChangesInput,
  CheckoutAddress,
  DeliveryInput,
  FileChangeInput,
  FindFilesInput,
  FolderInput,
  PathInput,
  ReopenInput,
  RewindInput,
  TerminalAddress,
  WorkspaceAddress,
} from '@/domain/workspace-input';
import type { Host } from '@/host/host';
import type { EventLog } from '../live/event-log';
import { listChanges, readChange } from './changes';
import { previewArchive } from './cleanup';
import { type Deliveries, didAnything } from './deliveries';
import { findFiles, folderOf } from './file-browser';
import type { Snapshots } from './snapshots';
import { TerminalUsers } from './terminal-users';
import { admit, checkoutOf, type WorkspaceRequest, workspaceView } from './workspace-row';
import type { Workspaces } from './workspaces';

/** A viewer sees a workspace's status with its task. Anything more takes a member. */
export function requestOf(actor: Actor, { taskId, sessionId }: WorkspaceAddress): WorkspaceRequest {
  requireRole(actor, 'member');
  return { projectId: actor.projectId, taskId, sessionId, by: actor.name, userId: actor.userId };
}

/** What a person can do with a task's workspace. */
export function createWorkspaceService(
  log: EventLog,
  host: Host,
  workspaces: Workspaces,
  snapshots: Snapshots,
  deliveries: Deliveries,
) {
  const { db } = log;
  const terminalUsers = new TerminalUsers(log);
  const open = (actor: Actor, address: WorkspaceAddress) => workspaces.open(requestOf(actor, address), 'view');
  const openFolder = async (actor: Actor, input: PathInput) => folderOf(await open(actor, input), input.repositoryId);

  /** A task that never had a workspace has none to bring back. */
  async function reopen(actor: Actor, input: ReopenInput, purpose: 'restore' | 'recreate') {
    const request = requestOf(actor, input);
    const { id: workspaceId, status } = (await admit(db, request)).workspace;
    if (status !== 'none') await workspaces.open(request, purpose);
    if (status === 'error' && input.sendsFirstPrompt) {
      await log.commit(async (tx) => tx.raise('workspace_repaired', { workspaceId }));
    }
    const { workspace, checkouts } = await admit(db, request);
    return workspaceView(workspace, checkouts);
  }

  /** Once it has been done, it goes into the task's history. */
  const recorded =
    <Input extends WorkspaceAddress, Result>(
      action: ActivityAction,
      run: (request: WorkspaceRequest, input: Input) => Promise<Result>,
      isNews: (result: Result) => boolean = () => true,
    ) =>
    async (person: Actor, input: Input) => {
      requireRole(person, 'member');
      const result = await run(requestOf(person, input), input);
      if (isNews(result))
        await log.commit(async (tx) => tx.raise('person_acted', { person, taskId: input.taskId, action }));
      return result;
    };

  return {
    restore: (actor: Actor, input: ReopenInput) => reopen(actor, input, 'restore'),
    recreate: (actor: Actor, input: ReopenInput) => reopen(actor, input, 'recreate'),
    async skipSetup(actor: Actor, address: WorkspaceAddress) {
      const request = requestOf(actor, address);
      await workspaces.skipSetup(request);
      const { workspace, checkouts } = await admit(db, request);
      return workspaceView(workspace, checkouts);
    },
    archivePreview: (actor: Actor, address: WorkspaceAddress) => previewArchive(db, host, requestOf(actor, address)),
    watch: (actor: Actor, address: WorkspaceAddress, signal: AbortSignal) =>
      workspaces.watch(requestOf(actor, address), signal),

    async changes(person: Actor, input: ChangesInput) {
      requireRole(person, 'member');
      return listChanges({ db, host }, await open(person, input), input, person.userId);
    },
    async fileChange(person: Actor, input: FileChangeInput) {
      requireRole(person, 'member');
      return readChange({ db, host }, await open(person, input), input, person.userId);
    },
    folder: async (actor: Actor, input: FolderInput) => host.files.list(await openFolder(actor, input), input),
    file: async (actor: Actor, input: PathInput) => host.files.view(await openFolder(actor, input), input.path),
    rawFile: async (actor: Actor, input: PathInput) => host.files.download(await openFolder(actor, input), input.path),
    findFiles: async (actor: Actor, input: FindFilesInput) => findFiles(host, await open(actor, input), input),
    async terminal(actor: Actor, address: TerminalAddress, options?: { restart: boolean }) {
      requireRole(actor, 'member');
      return terminalUsers.admit(actor, async () => {
        const { runtime, checkouts } = await open(actor, address);
        return () => runtime.terminals(checkoutOf(checkouts, address.repositoryId)).shell(address.terminalId, options);
      });
    },
    async terminalTabs(actor: Actor, address: CheckoutAddress) {
      const { runtime, checkouts } = await open(actor, address);
      return runtime.terminals(checkoutOf(checkouts, address.repositoryId));
    },

    snapshots: (actor: Actor, address: WorkspaceAddress) => snapshots.list(requestOf(actor, address)),
    rewind: recorded('rewound', (request, input: RewindInput) => snapshots.rewind(request, input)),
    commit: recorded(
      'committed',
      (request, { message }: DeliveryInput) => deliveries.commit(request, message),
      didAnything,
    ),
    merge: recorded('merged', (request, { message }: DeliveryInput) => deliveries.merge(request, message), didAnything),
    push: recorded('pushed', (request) => deliveries.push(request), didAnything),
  };
}
