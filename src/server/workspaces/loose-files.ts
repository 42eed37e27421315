import { basename, join } from 'node:path';
import { fields, gitIn } from '@/host/git/git';
import type { OpenWorkspace } from './workspaces';

/**
 * With several checkouts an agent starts in the folder that holds them, and may leave files there that are in no
 * repository. A repository that was cloned there is one entry, which ends in a slash.
 */
export async function looseFiles({ checkouts, folder }: Pick<OpenWorkspace, 'checkouts' | 'folder'>) {
  const [first, second] = checkouts;
  if (!first || !second) return [];
  // git needs some repository to walk a folder. With an index that does not exist, every file is untracked.
  const env = {
    GIT_DIR: join(first.repository, '.git'),
    GIT_WORK_TREE: folder,
    GIT_INDEX_FILE: join(first.gitDir, 'taskproof-no-index'),
  };
  const listing = await gitIn(folder, { env })('ls-files', '--others', '--exclude-per-directory=.gitignore', '-z');
  const ownFolders = checkouts.map(({ path }) => `${basename(path)}/`);
  return fields(listing).filter((path) => !ownFolders.some((own) => path.startsWith(own)));
}
