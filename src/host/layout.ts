import { basename, dirname, join } from 'node:path';
import { digest } from '@/common/secret';
import { hasOwnRepository } from '@/domain/git-state';
import type { AccountRef, CheckoutRef, WorkspaceRef } from './host';

type PlacedWorkspace = Pick<WorkspaceRef, 'id' | 'placement'>;

/** Where a host keeps what, in its data folder. A runner's is laid out as the server's is. */
export class Layout {
  readonly workspaces: string;
  readonly scratch: string;
  /** The saved results of set-ups, which clean checkouts are copied from. */
  readonly setUps: string;
  readonly sandboxes: string;
  /** The repositories that were added by their address. */
  readonly clones: string;
  /** Sockets, and files on their way out of a sandbox. Nothing in it outlives the server. */
  readonly temporary: string;

  constructor(readonly root: string) {
    this.workspaces = join(root, 'workspaces');
    this.scratch = join(root, 'scratch');
    this.setUps = join(root, 'set-ups');
    this.sandboxes = join(root, 'sandboxes');
    this.clones = join(root, 'clones');
    this.temporary = join(root, 'temporary');
  }

  /** False for a folder that a person gave. */
  owns({ id, folder }: WorkspaceRef) {
    return folder === join(this.workspaces, id) || folder === join(this.scratch, id);
  }

  /** A runner's copy of the objects of a repository that the server has at that path. */
  mirrorOf(repository: string) {
    return join(this.root, 'mirrors', digest(repository).slice(0, 16), basename(repository));
  }

  clonesOf(projectId: string) {
    return join(this.clones, projectId);
  }

  /** `id` tells two repositories of one name apart. */
  clone(projectId: string, id: string, name: string) {
    return join(this.clonesOf(projectId), id, name);
  }

  /** Whether Taskproof cloned that repository, so that no person sees its branches. */
  isClone(repository: string) {
    return dirname(dirname(dirname(repository))) === this.clones;
  }

  sandboxOf({ id, placement }: PlacedWorkspace) {
    const top = join(placement?.folder ?? this.root, 'sandboxes', id);
    return {
      top,
      /** The home folder of the workspace's programs, where agents keep their conversations. */
      home: join(top, 'home'),
      /** Only the workspace's worker can write this. */
      store: join(top, 'store'),
      /** The worker can read this, and nothing in a sandbox can write it. */
      incoming: join(top, 'incoming'),
      /** Copies of the agents' logs, which no sandbox sees. */
      logs: join(top, 'logs'),
    };
  }

  /** A sandbox can write in this folder, so only the folder as a whole is ever mounted. */
  account({ projectId, userId, kind }: AccountRef) {
    return join(this.root, 'accounts', projectId, userId ?? 'project', kind);
  }

  /** Copies of the files that people attached to the workspace's chats. They lie outside it, so they are no change. */
  attachmentsOf({ id, placement }: PlacedWorkspace) {
    return join(placement?.folder ?? this.root, 'attachments', id);
  }

  packageCache(projectId: string) {
    return join(this.root, 'package-caches', projectId);
  }

  /**
   * An archive keeps plain copies of the files that git cannot give back by itself: ignored ones, and those of which a
   * filter stores only a pointer. They may be secret, so they stay out of the repository.
   */
  savedCopies(workspace: WorkspaceRef) {
    if (hasOwnRepository(workspace)) return join(this.sandboxOf(workspace).store, 'saved');
    return join(this.workspaces, `${workspace.id}.saved`);
  }

  savedCopiesOf({ workspace, path }: CheckoutRef) {
    return join(this.savedCopies(workspace), basename(path));
  }

  /** A git directory that serves only to tell when a plain folder's files change. It lies outside that folder. */
  treeStore(workspace: WorkspaceRef, key: string) {
    return join(workspace.sandboxed ? this.sandboxOf(workspace).store : this.workspaces, `${key}.git`);
  }
}
