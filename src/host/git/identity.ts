import type { Environment } from '@/common/environment';
import { tryGit } from './git';

/** For commits that only ever serve as input to other git commands. */
export const SCRATCH_IDENTITY: Environment = {
  GIT_AUTHOR_NAME: 'Taskproof',
  GIT_AUTHOR_EMAIL: 'taskproof@localhost',
  GIT_COMMITTER_NAME: 'Taskproof',
  GIT_COMMITTER_EMAIL: 'taskproof@localhost',
};

/** The variables that name a commit's author: none if git has an identity of its own. */
export async function identityFor(directory: string, author: string | null): Promise<Environment> {
  const own = await tryGit(directory, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']);
  if (!own.failed) return {};
  return { ...SCRATCH_IDENTITY, ...(author ? { GIT_AUTHOR_NAME: author, GIT_COMMITTER_NAME: author } : {}) };
}
