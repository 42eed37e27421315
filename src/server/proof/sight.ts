import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Db } from '../db/database';
import { forkPoint } from '../git/changes';
import { git, gitFailure, gitIn, tryGit } from '../git/git';
import { readState } from '../git/snapshot';
import { worktreeFault } from '../git/worktree';
import { plainFolderOf, shadowOf } from '../workspaces/plain-folder';
import { type Checkout, findWorkspace, isMade, listCheckouts, type WorkspaceRow } from '../workspaces/workspace-row';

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
export interface Sight {
  tree: string;
  /** Where a task's own checks run. */
  folder: string;
  sites: Site[];
}

/**
 * Null if the task has no files, or they cannot be read. It restores nothing. A `thorough` look reads every file, so
 * an edit that kept a file's size and date, or that git was told to overlook, is seen too.
 */
export async function look(db: Db, root: string, task: { id: string; projectId: string }, { thorough = true } = {}) {
  const { workspace } = await findWorkspace(db, { projectId: task.projectId, taskId: task.id });
  const checkouts = await listCheckouts(db, workspace.id);
  const read =
    checkouts.length === 0
      ? [readFolder(root, workspace)]
      : checkouts.map((checkout) => readCheckout(checkout, thorough));
  const sites = (await Promise.all(read)).filter((site) => site !== null);
  const [first] = sites;
  if (!first || sites.length < read.length) return null;
  const folder = sites.length === 1 ? first.path : dirname(first.path);
  return { tree: sites.map(({ tree }) => tree).join('+'), folder, sites } satisfies Sight;
}

async function readCheckout(checkout: Checkout, thorough: boolean): Promise<Site | null> {
  if (!isMade(checkout) || (await worktreeFault(checkout))) return null;
  const { path, baseRef, baseCommit, forkCommit } = checkout;
  const [{ state }, base] = await Promise.all([
    readState(checkout, { thorough }),
    forkPoint(path, baseRef, baseCommit, forkCommit ?? baseCommit),
  ]);
  return { path, store: path, tree: state.tree, base, checkout };
}

const BASE_REF = 'refs/taskproof/base';

/** A folder that the task was given is measured from the first look at it; one of its own, from empty. */
async function readFolder(root: string, workspace: WorkspaceRow): Promise<Site | null> {
  const path = plainFolderOf(root, workspace);
  if (!existsSync(path)) return null;
  const store = shadowOf(root, workspace.id);
  if (!existsSync(join(store, 'HEAD'))) await git(path, 'init', '--quiet', '--bare', '--template=', store);
  const env = { GIT_DIR: store, GIT_WORK_TREE: path, GIT_INDEX_FILE: join(store, `index-${randomUUID()}`) };
  try {
    const added = await tryGit(path, ['add', '--all', '--ignore-errors'], { env });
    if (added.failed && added.exitCode !== 1) throw gitFailure(added.stderr);
    const tree = await gitIn(path, { env })('write-tree');
    const first = workspace.folder === null ? await gitIn(store, { input: '' })('mktree') : tree;
    // Refused once the ref exists.
    await tryGit(store, ['update-ref', BASE_REF, first, '']);
    return { path, store, tree, base: await git(store, 'rev-parse', BASE_REF), checkout: null };
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}
