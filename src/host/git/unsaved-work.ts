import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fields, git } from './git';
import type { MadeWorktree } from './worktree';

const GITLINK_MODE = '160000';
const REBASES = ['rebase-merge', 'rebase-apply'];

const hasAny = (gitDir: string, markers: string[]) => markers.some((marker) => existsSync(join(gitDir, marker)));

export const isRebasing = ({ gitDir }: MadeWorktree) => hasAny(gitDir, REBASES);

export const isMidOperation = ({ gitDir }: MadeWorktree) =>
  hasAny(gitDir, [...REBASES, 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD']);

/** A branch that is being rebased is checked out nowhere, yet moving it would break that rebase. */
export async function isBeingRebased(repository: string, branch: string) {
  const common = await git(repository, 'rev-parse', '--path-format=absolute', '--git-common-dir');
  const linked = (await readdir(join(common, 'worktrees')).catch(() => [])).map((name) =>
    join(common, 'worktrees', name),
  );
  const files = [common, ...linked].flatMap((gitDir) => REBASES.map((folder) => join(gitDir, folder, 'head-name')));
  const names = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  return names.some((name) => name.trim() === `refs/heads/${branch}`);
}

export const nestedRepositories = async (repository: string, tree: string) =>
  fields(await git(repository, 'ls-tree', '-r', '-d', '-z', tree))
    .filter((entry) => entry.startsWith(GITLINK_MODE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));

/** A tree holds only a pointer to a nested repository. Returns the first one with files or commits that exist nowhere else. */
export async function findNestedWork(checkout: string, tree: string) {
  for (const name of await nestedRepositories(checkout, tree)) {
    if (await holdsOwnWork(join(checkout, name))) return name;
  }
  return null;
}

async function holdsOwnWork(folder: string) {
  if (!existsSync(join(folder, '.git'))) return (await readdir(folder).catch(() => [])).length > 0;
  // A submodule's .git is a file. A folder means a repository that nothing would fetch again.
  if (existsSync(join(folder, '.git', 'HEAD'))) return true;
  const edits = await git(folder, 'status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=none');
  return Boolean(
    edits || (await git(folder, 'rev-list', '--max-count=1', '--exclude=refs/tags/*', '--all', '--not', '--remotes')),
  );
}
