import { RunnerUnavailable } from '@/domain/runner-failure';
import { type FailureCause, isRunnerFailure } from '@/domain/workspace';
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

type TaskIds = { id: string; projectId: string };

/** Null if the task has no files, or they cannot be read. It restores nothing. */
export async function readTree(deps: TreeDeps, task: TaskIds, reading: TreeReading = 'thorough') {
  return (await readTreeOrFaults(deps, task, reading)).files;
}

/** The same, but it fails instead, and names a runner that is the cause. */
export async function requireTree(deps: TreeDeps, task: TaskIds, reading: TreeReading) {
  const { files, faults } = await readTreeOrFaults(deps, task, reading);
  if (files) return files;
  const ofRunner = faults.find(isRunnerFailure);
  throw ofRunner ? new RunnerUnavailable(ofRunner) : new Error('The task’s files cannot be read.');
}

async function readTreeOrFaults(
  { db, host, root }: TreeDeps,
  task: TaskIds,
  reading: TreeReading,
): Promise<{ files: TreeState | null; faults: FailureCause[] }> {
  const { workspace: row } = await findWorkspace(db, { projectId: task.projectId, taskId: task.id });
  const checkouts = await listCheckouts(db, row.id);
  const workspace = workspaceRefOf(root, row, checkouts);

  const faults: FailureCause[] = [];
  const readFolder = async (): Promise<CheckoutTree | null> => {
    const tree = await host.trees.readFolder(workspace, workspace.id);
    return tree && { ...tree, checkout: null };
  };
  const readCheckouts = () =>
    checkouts.map(async (checkout): Promise<CheckoutTree | null> => {
      if (!isMade(checkout)) return null;
      const fault = await host.checkouts.inspect(checkout);
      if (!fault) return { ...(await host.trees.read(checkout, reading)), checkout };
      faults.push(fault);
      return null;
    });
  const read = await Promise.all(checkouts.length > 0 ? readCheckouts() : [readFolder()]);
  const parts = read.filter((part) => part !== null);
  if (parts.length < read.length) return { files: null, faults };
  const tree = parts.map(({ id }) => id).join('+');
  return { files: { tree, workspace, folder: topFolderOf(parts), parts }, faults };
}
