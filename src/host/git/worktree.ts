import { existsSync } from 'node:fs';
import { lstat, readFile, realpath, rm, symlink } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import type { FailureCause } from '@/domain/workspace';
import { git, tryGit } from './git';

/** Writing files waits on the disk, so more workers than cores still help. */
const CHECKOUT_WORKERS = 4;

export interface Worktree {
  repository: string;
  path: string;
}

/** A worktree that was made, with the folder inside its repository where git keeps its HEAD and index. */
export interface MadeWorktree extends Worktree {
  gitDir: string;
}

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
 * after the path. `hooks` is where the repository keeps its hooks.
 */
export async function addEmptyWorktree(worktree: Worktree, target: string[]) {
  // Whatever an interrupted call left is replaced.
  if (existsSync(worktree.path)) await removeWorktree(worktree);
  const { repository, path } = worktree;
  const [hooks, keys] = await Promise.all([
    gitPath(repository, 'hooks'),
    gitPath(repository, 'git-crypt'),
    git(repository, 'worktree', 'add', '--quiet', '--no-checkout', path, ...target),
  ]);
  const gitDir = await readLink(path, '.git');
  // git-crypt looks in each worktree's own git directory. A link, so that locking the repository leaves no key behind.
  if (existsSync(keys)) await symlink(keys, join(gitDir, 'git-crypt'));
  return { gitDir, hooks };
}

/** Tools such as Go leave read-only folders behind. */
export async function removeFolder(path: string) {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => execa('chmod', ['-R', 'u+rwX', path], { reject: false }).then(remove));
}

/** Keeps the branch. Succeeds too when the folder or the repository is already gone. A link is removed, not followed. */
export async function removeWorktree({ repository, path }: Worktree) {
  await removeFolder(path);
  // Forced twice, because git locks a worktree while making it.
  await tryGit(repository, ['worktree', 'remove', '--force', '--force', path]);
}

/** Why the folder is not the worktree that we made, or null if it is. Cheap enough to ask before every use. */
export async function worktreeFault({ repository, path, gitDir }: MadeWorktree): Promise<FailureCause | null> {
  if (!existsSync(join(repository, '.git'))) return 'repository_missing';
  if (!(await lstat(path).catch(() => null))) return 'checkout_missing';
  if ((await realpath(path).catch(() => null)) !== path) return 'checkout_linked';
  const links = await Promise.all([readLink(path, '.git'), readLink(gitDir, 'gitdir')]).catch(() => []);
  return links[0] === gitDir && links[1] === join(path, '.git') ? null : 'checkout_foreign';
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
