import type { FolderTree, Host, TreeReading, WorkspaceRef } from '@/host/host';
import type { Db } from '../db/database';
import {
  findWorkspace,
  isMade,
  listCheckouts,
  type MadeCheckout,
  topFolderOf,
  workspaceRefOf,
} from '../workspaces/workspace-row';

export interface TreeDeps {
  db: Db;
  host: Host;
  root: string;
}

/** The files of one checkout, or with `checkout: null` of a plain folder. */
export interface CheckoutTree extends FolderTree {
  checkout: MadeCheckout | null;
}

/** A task's files as Taskproof itself has just read them. */
export interface TreeState {
  /** Names them all. */
  tree: string;
  workspace: WorkspaceRef;
  /** The checkout if there is one, otherwise the folder that holds them all. */
  folder: string;
  parts: CheckoutTree[];
}

/** Null if the task has no files, or they cannot be read. It restores nothing. */
export async function readTree(
  { db, host, root }: TreeDeps,
  task: { id: string; projectId: string },
  reading: TreeReading = 'thorough',
): Promise<TreeState | null> {
  const { workspace: row } = await findWorkspace(db, { projectId: task.projectId, taskId: task.id });
  const checkouts = await listCheckouts(db, row.id);
  const workspace = workspaceRefOf(root, row, checkouts);

  const readFolder = async (): Promise<CheckoutTree | null> => {
    const tree = await host.trees.readFolder(workspace, workspace.id);
    return tree && { ...tree, checkout: null };
  };
  const readCheckouts = () =>
    checkouts.map(async (checkout): Promise<CheckoutTree | null> => {
      if (!isMade(checkout) || (await host.checkouts.inspect(checkout))) return null;
      return { ...(await host.trees.read(checkout, reading)), checkout };
    });
  const read = await Promise.all(checkouts.length > 0 ? readCheckouts() : [readFolder()]);
  const parts = read.filter((part) => part !== null);
  if (parts.length < read.length) return null;
  return { tree: parts.map(({ id }) => id).join('+'), workspace, folder: topFolderOf(parts), parts };
}
