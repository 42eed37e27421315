import type { Clock } from '@/common/clock';
import { type Actor, type Person, requireRole } from '@/domain/access';
import type { ActivityAction } from '@/domain/team';
import type {
  ChangedImageInput,
  MarkViewedInput,
  PathInput,
  RevertInput,
  SaveFileInput,
  WorkspaceAddress,
} from '@/domain/workspace-input';
import type { Host } from '@/host/host';
import type { EventLog } from '../live/event-log';
import { readChangedImage } from './changes';
import { folderOf } from './file-browser';
import { listSeen, markViewed, recordLook } from './looks';
import { announceRestore, type Snapshots } from './snapshots';
import { checkoutOf, findWorkspace } from './workspace-row';
import { requestOf } from './workspace-service';
import type { OpenWorkspace, Workspaces } from './workspaces';

interface Deps {
  log: EventLog;
  host: Host;
  clock: Clock;
  workspaces: Workspaces;
  snapshots: Snapshots;
}

/** What a person does to the files while reading a change: marking, editing and reverting them. */
export function createChangeReviewService({ log, host, clock, workspaces, snapshots }: Deps) {
  const { db } = log;
  const open = (actor: Actor, address: WorkspaceAddress) => workspaces.open(requestOf(actor, address), 'view');

  const exclusive =
    <Input extends WorkspaceAddress>(work: (workspace: OpenWorkspace, person: Person, input: Input) => Promise<void>) =>
    async (person: Actor, input: Input) => {
      requireRole(person, 'member');
      await workspaces.exclusively(requestOf(person, input), (workspace) => work(workspace, person, input));
    };

  /** The checks run again, and the task's history names the person. */
  const announce = (workspace: OpenWorkspace, person: Person, action: ActivityAction, { taskId, path }: PathInput) =>
    log.commit(async (tx) => {
      await announceRestore(tx, taskId, workspace.id);
      tx.raise('person_acted', { person, taskId, action, subject: path });
    });

  return {
    async image(person: Actor, input: ChangedImageInput) {
      requireRole(person, 'member');
      return readChangedImage({ db, host }, await open(person, input), input, person.userId);
    },

    async seen(person: Actor, address: WorkspaceAddress) {
      requireRole(person, 'member');
      const { workspace } = await findWorkspace(db, requestOf(person, address));
      return listSeen(db, workspace.id, person.userId);
    },
    markViewed: exclusive((workspace, { userId }, input: MarkViewedInput) =>
      markViewed({ db, host }, workspace, userId, input),
    ),
    recordLook: exclusive((workspace, { userId }) => recordLook({ db, host, clock }, workspace, userId)),

    editableFile: async (actor: Actor, input: PathInput) =>
      host.files.readEditable(folderOf(await open(actor, input), input.repositoryId), input.path),
    saveFile: exclusive(async (workspace, person, input: SaveFileInput) => {
      const { repositoryId, path, text, version } = input;
      const wasWritten = await host.files.save(folderOf(workspace, repositoryId), path, { text, version });
      if (!wasWritten) return;
      await snapshots.capture(workspace.checkouts);
      await announce(workspace, person, 'edited_file', input);
    }),
    revert: exclusive(async (workspace, person, input: RevertInput) => {
      const { repositoryId, path, previousPath = null, version, hunk } = input;
      const checkout = checkoutOf(workspace.checkouts, repositoryId);
      await snapshots.revert(checkout, { path, previousPath, version, hunk });
      await announce(workspace, person, 'reverted', input);
    }),
  };
}
