import { existsSync } from 'node:fs';
import { readdir, readFile, symlink } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { removeFolder } from '../files/remove-folder';
import { git, tryGit } from './git';

/** Writing files waits on the disk, so more workers than cores still help. */
const CHECKOUT_WORKERS = 4;

export interface Worktree {
  repository: string;
  path: string;
}

/** A checkout that was made, with the folder where git keeps its HEAD and index. */
export interface MadeWorktree {
  path: string;
  gitDir: string;
}

/** Only these fields go to a worker: a checkout's others include secret variables. */
export const worktreeOf = ({ path, gitDir }: MadeWorktree): MadeWorktree => ({ path, gitDir });

const readLink = async (folder: string, file: string) =>
  resolve(folder, (await readFile(join(folder, file), 'utf8')).replace(/^gitdir: /, '').trimEnd());

export const gitPath = (repository: string, name: string) =>
  git(repository, 'rev-parse', '--path-format=absolute', '--git-path', name);

/** git's arguments for writing the files of an empty worktree. */
export const WRITE_FILES = [
  '-c',
  `checkout.workers=${CHECKOUT_WORKERS}`,
  'reset',
  '--hard',
  '--quiet',
  '--no-recurse-submodules',
];

/**
 * Adds a worktree without its files, because filters need their keys first. `target` is what `git worktree add` takes
 * after the path. Returns its git directory.
 */
export async function addEmptyWorktree(worktree: Worktree, target: string[]) {
  // Whatever an interrupted call left is replaced.
  if (existsSync(worktree.path)) await removeWorktree(worktree);
  const { repository, path } = worktree;
  const [keys] = await Promise.all([
    gitPath(repository, 'git-crypt'),
    git(repository, 'worktree', 'add', '--quiet', '--no-checkout', path, ...target),
  ]);
  const gitDir = await readLink(path, '.git');
  // git-crypt looks in each worktree's own git directory. A link, so that locking the repository leaves no key behind.
  if (existsSync(keys)) await symlink(keys, join(gitDir, 'git-crypt'));
  return gitDir;
}

/** Keeps the branch. Succeeds too when the folder or the repository is already gone. A link is removed, not followed. */
export async function removeWorktree({ repository, path }: Worktree) {
  await removeFolder(path);
  // Forced twice, because git locks a worktree while making it.
  await tryGit(repository, ['worktree', 'remove', '--force', '--force', path]);
}

/** Whether a worktree and its git directory still point to each other. */
export async function isLinkedWorktree({ path, gitDir }: MadeWorktree) {
  const links = await Promise.all([readLink(path, '.git'), readLink(gitDir, 'gitdir')]).catch(() => []);
  return links[0] === gitDir && links[1] === join(path, '.git');
}

/** The worktree, the main one included, that has a branch checked out. */
export async function worktreeOn(repository: string, branch: string) {
  const listing = await git(repository, 'worktree', 'list', '--porcelain', '-z');
  const entry = listing
    .split('\0\0')
    .map((block) => block.split('\0'))
    .find((lines) => lines.includes(`branch refs/heads/${branch}`));
  return entry?.[0]?.slice('worktree '.length) ?? null;
}

/** Removes the worktrees directly in a folder, whichever repositories they belong to. */
export async function unregisterWorktreesIn(folder: string) {
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    await tryGit(path, ['worktree', 'remove', '--force', '--force', path]);
  }
}
