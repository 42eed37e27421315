import { AppError } from '@/domain/error';
import { BRANCHES } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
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
  // As `git switch` does, a plain name finds a branch that only a remote has.
  const remotes = lines(await git(repository, 'remote'));
  for (const remote of new Set([...['upstream', 'origin'].filter((usual) => remotes.includes(usual)), ...remotes])) {
    if (await commitOf(repository, `refs/remotes/${remote}/${name}`)) return `${remote}/${name}`;
  }
  throw new AppError('validation', phrase`${repository} has no branch named ${name}.`);
}

const listBranches = async (repository: string, option: string) =>
  lines(await git(repository, 'for-each-ref', option, '--format=%(refname:lstrip=2)', 'refs/heads'));

export const recentBranches = async (repository: string, most: number) =>
  (await listBranches(repository, '--sort=-committerdate'))
    .filter((name) => !name.startsWith('taskproof/'))
    .slice(0, most);

/** Such as `origin/release`, newest first. One that a local branch tracks is left out, since that stands for it. */
export async function recentRemoteBranches(repository: string, most: number) {
  const format = '--format=%(refname) %(upstream)%(symref)';
  const listing = await git(repository, 'for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes');
  const refs = lines(listing).map((line) => line.split(' '));
  const tracked = new Set(refs.filter(([name]) => name?.startsWith(BRANCHES)).map(([, upstream]) => upstream));
  return refs
    .filter(([name, target]) => !target && !tracked.has(name))
    .flatMap(([name = '']) => /^refs\/remotes\/([^/]+\/(?!taskproof\/).+)$/.exec(name)?.[1] ?? [])
    .slice(0, most);
}

export const branchesAt = (repository: string, commit: string) => listBranches(repository, `--points-at=${commit}`);
