import { AppError } from '@/domain/error';
import { BRANCHES } from '@/domain/git-state';
import { type GitOptions, git, lines, succeeds, tryGit } from './git';

export async function commitOf(repository: string, revision: string, options?: GitOptions) {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { failed, stdout } = await tryGit(repository, args, options);
  return failed ? null : stdout;
}

export const treeOf = (repository: string, commit: string) => git(repository, 'rev-parse', `${commit}^{tree}`);

export const hasObjects = (repository: string, ids: string[]) =>
  succeeds(repository, 'rev-list', '--no-walk', '--quiet', ...ids);

export const isAncestor = (repository: string, older: string, newer: string) =>
  succeeds(repository, 'merge-base', '--is-ancestor', '--end-of-options', older, newer);

export async function resolveBase(repository: string, name?: string) {
  if (!name) {
    const { stdout: checkedOut } = await tryGit(repository, ['symbolic-ref', '--quiet', 'HEAD']);
    return checkedOut || git(repository, 'rev-parse', 'HEAD');
  }
  for (const ref of [BRANCHES + name, name]) if (await commitOf(repository, ref)) return ref;
  throw new AppError('validation', `${repository} has no branch named ${name}.`);
}

const listBranches = async (repository: string, option: string) =>
  lines(await git(repository, 'for-each-ref', option, '--format=%(refname:lstrip=2)', 'refs/heads'));

export const recentBranches = async (repository: string, most: number) =>
  (await listBranches(repository, '--sort=-committerdate'))
    .filter((name) => !name.startsWith('taskproof/'))
    .slice(0, most);

export const branchesAt = (repository: string, commit: string) => listBranches(repository, `--points-at=${commit}`);
