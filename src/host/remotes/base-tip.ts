import { digest } from '@/common/secret';
import { BRANCHES, REMOTES } from '@/domain/git-state';
import { git, lines, tryGit } from '../git/git';
import { commitOf } from '../git/repository';
import type { BaseTip } from './remotes';

/** A branch that its upstream once held whole has no commits of its own, even if that was rewritten since. */
async function wasOnUpstream(repository: string, upstream: string, commit: string) {
  return (await tryGit(repository, ['merge-base', '--fork-point', upstream, commit])).stdout === commit;
}

/** For a base that is no local branch: a remote one, a tag or a commit. */
async function tipOfRevision(repository: string, revision: string): Promise<BaseTip | null> {
  const commit = await commitOf(repository, revision);
  if (!commit) return null;
  const fullName = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', revision];
  const { stdout: ref } = await tryGit(repository, fullName);
  const remote = lines(await git(repository, 'remote')).findLast((name) => ref.startsWith(`${REMOTES}${name}/`));
  return { commit, upstream: remote ? { remote, name: ref.slice(REMOTES.length) } : null, hasDiverged: false };
}

/** A local branch stands for its upstream, unless it has commits of its own. Without one, this is one git command. */
export async function baseTip(repository: string, baseRef: string): Promise<BaseTip | null> {
  if (!baseRef.startsWith(BRANCHES)) return tipOfRevision(repository, baseRef);
  const format = '--format=%(refname) %(objectname) %(upstream) %(upstream:remotename) %(upstream:trackshort)';
  const listed = lines((await tryGit(repository, ['for-each-ref', format, baseRef])).stdout);
  const [, local, tracked = '', remote = '', standing] =
    listed.map((line) => line.split(' ')).find(([name]) => name === baseRef) ?? [];
  if (!local) return null;
  if (!tracked.startsWith(REMOTES)) return { commit: local, upstream: null, hasDiverged: false };

  const upstream = { remote, name: tracked.slice(REMOTES.length) };
  // git gives no standing if the upstream is gone.
  if (!standing || standing === '=') return { commit: local, upstream, hasDiverged: false };
  const followsUpstream = standing === '<' || (await wasOnUpstream(repository, tracked, local));
  const fetched = followsUpstream && (await commitOf(repository, tracked));
  return { commit: fetched || local, upstream, hasDiverged: !fetched && standing === '<>' };
}

export async function digestRemoteBranches(repository: string) {
  const listing = await git(repository, 'for-each-ref', '--format=%(objectname) %(refname)', REMOTES);
  // Newer versions of git add a remote's HEAD as they fetch.
  const branches = lines(listing).filter((line) => !line.endsWith('/HEAD'));
  return digest(branches.join('\n'));
}
