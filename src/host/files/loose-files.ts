import { basename, dirname, join } from 'node:path';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { orderChanges, readListed } from '../git/change-list';
import { newFileChange } from '../git/changes';
import { fields, gitIn } from '../git/git';
import { addedFile } from '../git/working-changes';
import type { MadeWorktree } from '../git/worktree';
import type { ChangeList, DiffOptions } from '../host';

/**
 * With several checkouts an agent starts in the folder that holds them, and may leave files there that are in no
 * repository. A repository that was cloned there is one entry, which ends in a slash.
 */
export async function listLooseFiles(checkouts: MadeWorktree[]) {
  const [first, second] = checkouts;
  if (!first || !second) return [];
  const folder = dirname(first.path);
  // git needs some repository to walk a folder. With an index that does not exist, every file is untracked.
  const env = {
    GIT_DIR: first.gitDir,
    GIT_WORK_TREE: folder,
    GIT_INDEX_FILE: join(first.gitDir, 'taskproof-no-index'),
  };
  const listing = await gitIn(folder, { env })('ls-files', '--others', '--exclude-per-directory=.gitignore', '-z');
  const ownFolders = checkouts.map(({ path }) => `${basename(path)}/`);
  return fields(listing).filter((path) => !ownFolders.some((own) => path.startsWith(own)));
}

export async function listLooseChanges(folder: string, checkouts: MadeWorktree[], limit: number): Promise<ChangeList> {
  const paths = await listLooseFiles(checkouts);
  return readListed(folder, await orderChanges(folder, paths.map(addedFile), limit));
}

export async function looseFileChange(folder: string, checkouts: MadeWorktree[], path: string, options: DiffOptions) {
  if (!(await listLooseFiles(checkouts)).includes(path)) {
    throw new AppError('not_found', phrase`There is no file ${path} beside the repositories.`);
  }
  return newFileChange(folder, path, options);
}
