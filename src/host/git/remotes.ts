import { branchOfRef } from '@/domain/git-state';
import { git, tryGit } from './git';
import { commitOf } from './repository';

const REMOTES = 'refs/remotes/';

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

/** The account that a remote belongs to: `ann` in `git@github.com:ann/shop.git`. */
export async function ownerOfRemote(checkout: string, remote: string) {
  // Whatever names no remote is an address itself.
  const address = (await tryGit(checkout, ['remote', 'get-url', '--push', '--', remote])).stdout || remote;
  return address.split(/[:/]/).filter(Boolean).at(-2);
}
