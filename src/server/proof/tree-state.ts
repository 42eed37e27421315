import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { digest } from '@/common/secret';
import { forkPoint } from '@/host/git/fork-point';
import { git, gitFailure, gitIn, tryGit } from '@/host/git/git';
import { treeOf } from '@/host/git/snapshot';
import { nestedRepositories } from '@/host/git/unsaved-work';
import { worktreeFault } from '@/host/git/worktree';
import type { Db } from '../db/database';
import { plainFolderOf, shadowOf } from '../workspaces/plain-folder';
import {
  type Checkout,
  findWorkspace,
  isMade,
  listCheckouts,
  topFolderOf,
  type WorkspaceRow,
} from '../workspaces/workspace-row';
import { readThoroughly, type TreeReader } from './tree-readers';

/** One checkout, or a plain folder, at one moment. */
export interface Site {
  path: string;
  /** Where git finds the two trees. */
  store: string;
  tree: string;
  /** What the work began from: a commit, or for a plain folder a tree. */
  base: string;
  checkout: Checkout | null;
}

/** A task's files as Taskproof itself has just read them. */
export interface TreeState {
  tree: string;
  /** The checkout if there is one, otherwise the folder that holds them all. */
  folder: string;
  sites: Site[];
}

/** Null if the task has no files, or they cannot be read. It restores nothing. */
export async function look(db: Db, root: string, task: { id: string; projectId: string }, readTree = readThoroughly) {
  const { workspace } = await findWorkspace(db, { projectId: task.projectId, taskId: task.id });
  const checkouts = await listCheckouts(db, workspace.id);
  const read =
    checkouts.length === 0
      ? [readFolder(root, workspace)]
      : checkouts.map((checkout) => readCheckout(checkout, readTree));
  const sites = (await Promise.all(read)).filter((site) => site !== null);
  if (sites.length < read.length) return null;
  const ids = await Promise.all(sites.map(({ path, store, tree }) => withNestedEdits(path, store, tree)));
  return { tree: ids.join('+'), folder: topFolderOf(sites), sites } satisfies TreeState;
}

async function readCheckout(checkout: Checkout, readTree: TreeReader): Promise<Site | null> {
  if (!isMade(checkout) || (await worktreeFault(checkout))) return null;
  const { path, baseRef, baseCommit, forkCommit } = checkout;
  const [tree, base] = await Promise.all([
    readTree(checkout),
    forkPoint(path, baseRef, baseCommit, forkCommit ?? baseCommit),
  ]);
  return { path, store: path, tree, base, checkout };
}

const BASE_REF = 'refs/taskproof/base';

/** A folder that the task was given is measured from the first look at it; one of its own, from empty. */
export async function readFolder(root: string, workspace: Pick<WorkspaceRow, 'id' | 'folder'>): Promise<Site | null> {
  const path = plainFolderOf(root, workspace);
  if (!existsSync(path)) return null;
  const store = shadowOf(root, workspace.id);
  if (!existsSync(join(store, 'HEAD'))) await git(path, 'init', '--quiet', '--bare', '--template=', store);
  const tree = await hashFiles(path, store);
  const first = workspace.folder === null ? await gitIn(store, { input: '' })('mktree') : tree;
  // Refused once the ref exists.
  await tryGit(store, ['update-ref', BASE_REF, first, '']);
  return { path, store, tree, base: await git(store, 'rev-parse', BASE_REF), checkout: null };
}

/** A tree names only the commit of a submodule or a nested repository. Edits inside one are added to its id. */
async function withNestedEdits(path: string, store: string, tree: string): Promise<string> {
  const edits: string[] = [];
  for (const name of await nestedRepositories(store, tree)) {
    const nested = join(path, name);
    if (!existsSync(join(nested, '.git'))) continue;
    const gitDir = await git(nested, 'rev-parse', '--absolute-git-dir');
    const id = await withNestedEdits(nested, nested, await hashFiles(nested, gitDir, 'HEAD'));
    if (id !== (await treeOf(nested, 'HEAD'))) edits.push(name, id);
  }
  return edits.length > 0 ? `${tree}~${digest(edits.join()).slice(0, 16)}` : tree;
}

/** In an index of its own, so that every file is read. With `from`, files that it tracks count although they are ignored. */
async function hashFiles(path: string, gitDir: string, from?: string) {
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: path, GIT_INDEX_FILE: join(gitDir, `taskproof-index-${randomUUID()}`) };
  try {
    if (from) await gitIn(path, { env })('read-tree', from);
    const added = await tryGit(path, ['add', '--all', '--ignore-errors'], { env });
    if (added.failed && added.exitCode !== 1) throw gitFailure(added.stderr);
    return await gitIn(path, { env })('write-tree');
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}
