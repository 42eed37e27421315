import type { Environment } from '@/common/environment';
import { authorVariables, type CommitAuthor, nameForGit } from '@/domain/commit-text';
import { tryGit } from './git';

/** For commits that only ever serve as input to other git commands. */
export const SCRATCH_IDENTITY: Environment = {
  GIT_AUTHOR_NAME: 'Taskproof',
  GIT_AUTHOR_EMAIL: 'taskproof@localhost',
  GIT_COMMITTER_NAME: 'Taskproof',
  GIT_COMMITTER_EMAIL: 'taskproof@localhost',
};

/** The variables that name a commit's author and committer. git's own identity stands in for whichever is unknown. */
export async function identityFor(directory: string, author: CommitAuthor | null): Promise<Environment> {
  const own = await tryGit(directory, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']);
  if (!own.failed) return authorVariables(author);
  const name = (author && nameForGit(author.name)) || 'Taskproof';
  const email = author?.email ?? SCRATCH_IDENTITY.GIT_AUTHOR_EMAIL;
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}
