import { branchOfRef } from '@/domain/git-state';
import { git, tryGit } from './git';
import { ownCommits } from './reflog';
import { commitOf, isAncestor } from './repository';

/** A checkout's commits, as git in `directory` knows them. */
export interface History {
  directory: string;
  /** These two are revisions, such as `HEAD`. One in `merging` need not exist. */
  head: string;
  merging: string[];
  /** The commits that were made in the checkout, unless the reflog of HEAD in `directory` tells. */
  madeHere?: string[];
}

/** The commits that the base stands at: here first, then on each remote, since a local branch is often behind. */
async function baseTips(directory: string, baseRef: string) {
  const branch = branchOfRef(baseRef);
  if (branch === baseRef) {
    const commit = await commitOf(directory, baseRef);
    return commit ? [commit] : [];
  }
  const format = '--format=%(objectname) %(refname) %(upstream)';
  const listing = await git(directory, 'for-each-ref', format, baseRef, `refs/remotes/*/${branch}`);
  const refs = listing.split('\n').map((line) => line.split(' '));
  const upstream = refs.find(([, name]) => name === baseRef)?.[2];
  const tracksAnotherName = upstream?.startsWith('refs/remotes/') && !refs.some(([, name]) => name === upstream);
  const tips = [
    ...refs.map(([commit]) => commit),
    upstream && tracksAnotherName && (await commitOf(directory, upstream)),
  ];
  return [...new Set(tips.flatMap((tip) => tip || []))];
}

/**
 * The newest commit on the tip's own line that the checkout holds, counting a merge that is not committed yet. Only
 * first parents count, so work that has been merged into the base still shows as the task's.
 */
async function newestShared({ directory, head, merging }: History, tip: string) {
  const held = [head, ...merging].map((revision) => `^${revision}`);
  const ahead = await git(directory, 'rev-list', '--first-parent', '--parents', '--ignore-missing', tip, ...held, '--');
  return ahead ? ahead.split('\n').at(-1)?.split(' ')[1] : tip;
}

/** A base can be fast-forwarded onto the task's own commits. The work then began where those do. */
async function beforeOwnCommits({ directory, madeHere }: History, commit: string) {
  const own = madeHere ? new Set(madeHere) : await ownCommits(directory, ['HEAD']);
  if (!own.has(commit)) return commit;
  const line = await git(directory, 'rev-list', '--first-parent', `--max-count=${own.size + 1}`, commit, '--');
  return line.split('\n').find((id) => !own.has(id));
}

/** Where the checkout's work leaves the base branch. It follows a merge, a rebase or a switch of branch. */
export async function forkPoint(history: History, baseRef: string, start: string, lastFork: string) {
  const { directory, head } = history;
  const tips = await baseTips(directory, baseRef);
  if (tips.length === 0) return lastFork;

  let fork: string | undefined;
  for (const shared of await Promise.all(tips.map((tip) => newestShared(history, tip)))) {
    if (!shared || shared === fork) continue;
    const candidate = shared === start || shared === lastFork ? shared : await beforeOwnCommits(history, shared);
    if (candidate && !(fork && (await isAncestor(directory, candidate, fork)))) fork = candidate;
  }

  // A task that began on another's unmerged work has a start of its own, past the fork. So has one whose merge into a
  // base that was behind took upstream's commits off the base's own line.
  let newest = fork ?? start;
  for (const known of new Set([start, lastFork])) {
    if (known === newest) continue;
    if ((await isAncestor(directory, newest, known)) && (await isAncestor(directory, known, head))) newest = known;
  }
  return newest;
}

/** Whether the checkout has commits since the fork, and the base branch holds them all. */
export async function areCommitsMerged({ directory, head }: History, baseRef: string, fork: string) {
  const { stdout: ownCommit } = await tryGit(directory, ['rev-list', '--max-count=1', `${fork}..${head}`, '--']);
  return ownCommit !== '' && isAncestor(directory, head, baseRef);
}

export async function branchPoint(directory: string, commit: string, baseRef: string) {
  return (await tryGit(directory, ['merge-base', commit, ...(await baseTips(directory, baseRef))])).stdout || null;
}
