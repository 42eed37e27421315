import { git, tryGit } from './git';
import { ownCommits } from './reflog';
import { branchOfRef, commitOf, isAncestor } from './repository';

/** The commits that the base stands at: here first, then on each remote, since a local branch is often behind. */
export async function baseTips(checkout: string, baseRef: string) {
  const branch = branchOfRef(baseRef);
  if (branch === baseRef) {
    const commit = await commitOf(checkout, baseRef);
    return commit ? [commit] : [];
  }
  const format = '--format=%(objectname) %(refname) %(upstream)';
  const listing = await git(checkout, 'for-each-ref', format, baseRef, `refs/remotes/*/${branch}`);
  const refs = listing.split('\n').map((line) => line.split(' '));
  const upstream = refs.find(([, name]) => name === baseRef)?.[2];
  const tracksAnotherName = upstream?.startsWith('refs/remotes/') && !refs.some(([, name]) => name === upstream);
  const tips = [
    ...refs.map(([commit]) => commit),
    upstream && tracksAnotherName && (await commitOf(checkout, upstream)),
  ];
  return [...new Set(tips.flatMap((tip) => tip || []))];
}

/**
 * The newest commit on the tip's own line that the checkout holds, counting a merge that is not committed yet. Only
 * first parents count, so work that has been merged into the base still shows as the task's.
 */
async function newestShared(checkout: string, tip: string) {
  const walk = ['--first-parent', '--parents', '--ignore-missing', tip, '^HEAD', '^MERGE_HEAD', '--'];
  const ahead = await git(checkout, 'rev-list', ...walk);
  return ahead ? ahead.split('\n').at(-1)?.split(' ')[1] : tip;
}

/** A base can be fast-forwarded onto the task's own commits. The work then began where those do. */
async function beforeOwnCommits(checkout: string, commit: string) {
  const own = await ownCommits(checkout, ['HEAD']);
  if (!own.has(commit)) return commit;
  const line = await git(checkout, 'rev-list', '--first-parent', `--max-count=${own.size + 1}`, commit, '--');
  return line.split('\n').find((id) => !own.has(id));
}

/** Where the checkout's work leaves the base branch. It follows a merge, a rebase or a switch of branch. */
export async function forkPoint(checkout: string, baseRef: string, start: string, lastFork: string) {
  const tips = await baseTips(checkout, baseRef);
  if (tips.length === 0) return lastFork;

  let fork: string | undefined;
  for (const shared of await Promise.all(tips.map((tip) => newestShared(checkout, tip)))) {
    if (!shared || shared === fork) continue;
    const candidate = shared === start || shared === lastFork ? shared : await beforeOwnCommits(checkout, shared);
    if (candidate && !(fork && (await isAncestor(checkout, candidate, fork)))) fork = candidate;
  }

  // A task that began on another's unmerged work has a start of its own, past the fork. So has one whose merge into a
  // base that was behind took upstream's commits off the base's own line.
  let newest = fork ?? start;
  for (const known of new Set([start, lastFork])) {
    if (known === newest) continue;
    if ((await isAncestor(checkout, newest, known)) && (await isAncestor(checkout, known, 'HEAD'))) newest = known;
  }
  return newest;
}

/** Whether the checkout has commits since the fork, the base branch holds them all, and nothing is left uncommitted. */
export async function isMergedInto(checkout: string, baseRef: string, fork: string) {
  const { stdout: ownCommit } = await tryGit(checkout, ['rev-list', '--max-count=1', `${fork}..HEAD`, '--']);
  if (!ownCommit || !(await isAncestor(checkout, 'HEAD', baseRef))) return false;
  return (await git(checkout, 'status', '--porcelain', '--untracked-files=normal')) === '';
}
