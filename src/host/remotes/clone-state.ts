// What is done inside a clone of ours, which no person pulls in.
// No hook runs here: hooks may be tracked files, which whoever can push has written.
import { fields, git, lines, tryGit, WITHOUT_HOOKS } from '../git/git';
import { commitOf } from '../git/repository';
import { baseTip } from './base-tip';

/** Gives a new clone a branch if its remote's HEAD names none. Returns false if the remote has no branch at all. */
export async function checkOutSomeBranch(clone: string) {
  if (await commitOf(clone, 'HEAD')) return true;
  const newestFirst = ['--sort=-committerdate', '--format=%(refname:lstrip=3)', 'refs/remotes/origin'];
  const branches = lines(await git(clone, 'for-each-ref', ...newestFirst));
  const branch = ['main', 'master', ...branches].find((name) => branches.includes(name));
  if (!branch) return false;
  await git(clone, ...WITHOUT_HOOKS, 'checkout', '--quiet', '--track', `refs/remotes/origin/${branch}`);
  return true;
}

/** The fetched commit that the clone's own branch should move to, or null if it is to stay. */
export async function findCloneUpdate(clone: string) {
  const { stdout: branch } = await tryGit(clone, ['symbolic-ref', '--quiet', 'HEAD']);
  const tip = branch ? await baseTip(clone, branch) : null;
  return tip && tip.commit !== (await commitOf(clone, 'HEAD')) ? tip.commit : null;
}

export async function tidyClone(clone: string) {
  await tryGit(clone, [...WITHOUT_HOOKS, 'maintenance', 'run', '--auto', '--quiet']);
}

export async function listUnpushedWork(clone: string) {
  const notPushed = lines(await git(clone, 'rev-list', '--branches', '--not', '--remotes'));
  const branches = lines(await git(clone, 'for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads'))
    .map((line) => line.split(' '))
    .flatMap(([commit = '', name = '']) => (notPushed.includes(commit) ? [name] : []));
  const stashes = lines(await git(clone, 'stash', 'list', '--format=%gd'));
  const edits = fields(await git(clone, 'status', '--porcelain', '-z', '--no-renames')).map((entry) => entry.slice(3));
  const [, ...worktrees] = (await git(clone, 'worktree', 'list', '--porcelain', '-z'))
    .split('\0\0')
    .filter((entry) => entry && !entry.includes('\0prunable'))
    .map((entry) => entry.slice('worktree '.length).split('\0')[0] ?? '');
  return [...branches, ...stashes, ...edits, ...worktrees];
}
