import { BRANCHES, branchOfRef, REMOTES } from '@/domain/git-state';
import { git, tryGit, WITHOUT_HOOKS } from './git';
import { commitOf, isAncestor } from './repository';

const listRemotes = async (checkout: string) => (await git(checkout, 'remote')).split('\n').filter(Boolean);

/** `.` stands for the repository itself, which is nowhere to push to. */
async function configuredRemote(checkout: string, key: string) {
  const { stdout } = await tryGit(checkout, ['config', key]);
  return stdout && stdout !== '.' ? stdout : null;
}

/** Where a task's branch is pushed, in git's own order. What that branch does not set, it takes from its base. */
export async function pushRemote(checkout: string, branch: string, baseRef: string) {
  const base = branchOfRef(baseRef);
  const keys = [
    `branch.${branch}.pushRemote`,
    `branch.${base}.pushRemote`,
    'remote.pushDefault',
    `branch.${branch}.remote`,
    `branch.${base}.remote`,
  ];
  for (const key of keys) {
    const remote = await configuredRemote(checkout, key);
    if (remote) return remote;
  }
  return defaultRemote(checkout);
}

export async function defaultRemote(checkout: string) {
  const remotes = await listRemotes(checkout);
  return remotes.includes('origin') ? 'origin' : (remotes[0] ?? null);
}

/** The base as a forge knows it: `origin/release` is `release` on `origin`. Null for a tag or a commit. */
export async function remoteBranchOf(checkout: string, baseRef: string) {
  const fullName = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', baseRef];
  const ref = branchOfRef(baseRef) === baseRef ? (await tryGit(checkout, fullName)).stdout : baseRef;
  const local = branchOfRef(ref);
  if (local !== ref) {
    const remote = await configuredRemote(checkout, `branch.${local}.remote`);
    const tracked = (await tryGit(checkout, ['config', `branch.${local}.merge`])).stdout;
    const hasOtherName = remote && tracked && !(await commitOf(checkout, `${REMOTES}${remote}/${local}`));
    return { branch: hasOtherName ? branchOfRef(tracked) : local, remote };
  }
  // A remote's name may hold a slash too.
  const remote = (await listRemotes(checkout)).findLast((name) => ref.startsWith(`${REMOTES}${name}/`));
  return remote ? { branch: ref.slice(`${REMOTES}${remote}/`.length), remote } : null;
}

/** Whatever names no remote is an address itself. */
export async function addressOfRemote(checkout: string, remote: string, use: 'fetch' | 'push') {
  const options = use === 'push' ? ['--push'] : [];
  return (await tryGit(checkout, ['remote', 'get-url', ...options, '--', remote])).stdout || remote;
}

/** The account that a remote belongs to: `ann` in `git@github.com:ann/shop.git`. */
export const ownerOfRemote = async (checkout: string, remote: string) =>
  (await addressOfRemote(checkout, remote, 'push')).split(/[:/]/).filter(Boolean).at(-2);

/** What `push --set-upstream` records, which it cannot for a push that names a commit. */
export async function setUpstream(checkout: string, branch: string, remote: string) {
  // Another task's push may hold the lock on the settings. The push itself has succeeded all the same.
  await tryGit(checkout, ['config', `branch.${branch}.remote`, remote]);
  await tryGit(checkout, ['config', `branch.${branch}.merge`, BRANCHES + branch]);
}

/** Whether a remote is fetched from the repository that it is pushed to, if perhaps over another protocol. */
export async function fetchesWhatItPushes(checkout: string, remote: string) {
  if (!(await listRemotes(checkout)).includes(remote)) return false;
  const nameOf = async (use: 'fetch' | 'push') =>
    (await addressOfRemote(checkout, remote, use))
      .replace(/(\.git)?\/*$/, '')
      .split(/[:/]/)
      .slice(-2)
      .join('/');
  return (await nameOf('fetch')) === (await nameOf('push'));
}

/** In a clone of a single branch, a push leaves no remote branch behind, which would look as if it had been deleted. */
export async function ensureRemoteBranch(checkout: string, remote: string, branch: string, commit: string) {
  const ref = `${REMOTES}${remote}/${branch}`;
  const tip = await commitOf(checkout, ref);
  if (tip && (await isAncestor(checkout, commit, tip))) return;
  await tryGit(checkout, [...WITHOUT_HOOKS, 'update-ref', '-m', 'update by push', ref, commit]);
}
