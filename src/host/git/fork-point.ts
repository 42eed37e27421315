import { branchOfRef } from '@/domain/git-state';
import { git, lines, tryGit } from './git';
import { combineBases } from './merge';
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

/**
 * The commits that the base stands at. `main` are the branch and the one that it tracks, since a local branch is often
 * behind. `others` are its namesakes on other remotes, such as a fork.
 */
async function baseTips(directory: string, baseRef: string) {
  const branch = branchOfRef(baseRef);
  if (branch === baseRef) {
    const commit = await commitOf(directory, baseRef);
    return { main: commit ? [commit] : [], others: [] };
  }
  const format = '--format=%(objectname) %(refname) %(upstream)';
  const listing = await git(directory, 'for-each-ref', format, baseRef, `refs/remotes/*/${branch}`);
  const refs = lines(listing)
    .map((line) => line.split(' '))
    .filter(([, name]) => !name?.startsWith(`${baseRef}/`));
  const find = (ref: string) => refs.find(([, name]) => name === ref);
  const [local, , upstream = ''] = find(baseRef) ?? [];
  const tracked = upstream.startsWith('refs/remotes/')
    ? (find(upstream)?.[0] ?? (await commitOf(directory, upstream)))
    : find(`refs/remotes/origin/${branch}`)?.[0];
  const main = [...new Set([local, tracked].flatMap((tip) => tip || []))];
  const others = [...new Set(refs.flatMap(([commit]) => (commit && !main.includes(commit) ? commit : [])))];
  return { main, others };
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

const readOwnCommits = async ({ directory, madeHere }: History) =>
  madeHere ? new Set(madeHere) : ownCommits(directory, ['HEAD']);

/** A base can be fast-forwarded onto the task's own commits. The work then began where those do. */
async function beforeOwnCommits(history: History, commit: string) {
  const own = await readOwnCommits(history);
  if (!own.has(commit)) return commit;
  const firstParents = ['rev-list', '--first-parent', `--max-count=${own.size + 1}`, commit, '--'];
  return lines(await git(history.directory, ...firstParents)).find((id) => !own.has(id));
}

/** An agent can merge its work into a fork's copy of the base. That does not make it part of the base. */
async function hidesOwnCommits(history: History, commit: string, mainTips: string[]) {
  const added = lines(await git(history.directory, 'rev-list', commit, '--not', ...mainTips, '--'));
  if (added.length === 0) return false;
  const own = await readOwnCommits(history);
  return added.some((id) => own.has(id));
}

const isOnAny = async (directory: string, commit: string, tips: string[]) =>
  (await git(directory, 'rev-list', '--max-count=1', commit, '--not', ...tips, '--')) === '';

/**
 * Where the checkout's work leaves the base branch. It follows a merge, a rebase or a switch of branch. If the checkout
 * holds copies of the base that have gone different ways, it is a commit that combines them.
 */
export async function forkPoint(history: History, baseRef: string, start: string, lastFork: string) {
  const { directory, head } = history;
  const { main, others } = await baseTips(directory, baseRef);
  const tips = [...main, ...others];
  if (tips.length === 0) return lastFork;

  async function forkFrom(tip: string) {
    const shared = await newestShared(history, tip);
    if (!shared || shared === start || shared === lastFork) return shared;
    const fork = await beforeOwnCommits(history, shared);
    return fork && others.includes(tip) && (await hidesOwnCommits(history, fork, [start, ...main])) ? undefined : fork;
  }
  const forks = new Set((await Promise.all(tips.map(forkFrom))).flatMap((fork) => fork ?? []));

  // A task that began on another's unmerged work has a start of its own, past the fork.
  if (!forks.has(start) && (forks.size === 0 || (await isAncestor(directory, start, head)))) forks.add(start);
  // A merge into a base that was behind takes upstream's commits off the base's own line. But an earlier fork counts
  // only while the base has it: a remote branch that was forged here is put right by the next fetch.
  if (lastFork !== start && !forks.has(lastFork) && (await isAncestor(directory, lastFork, head))) {
    if (await isOnAny(directory, lastFork, tips)) forks.add(lastFork);
  }
  const [first = start, ...rest] = forks;
  return combineBases(directory, first, rest);
}

/** Whether the checkout has commits since the fork, and the base branch holds them all. */
export async function areCommitsMerged({ directory, head }: History, baseRef: string, fork: string) {
  const { stdout: ownCommit } = await tryGit(directory, ['rev-list', '--max-count=1', `${fork}..${head}`, '--']);
  return ownCommit !== '' && isAncestor(directory, head, baseRef);
}

export async function branchPoint(directory: string, commit: string, baseRef: string) {
  const { main, others } = await baseTips(directory, baseRef);
  return (await tryGit(directory, ['merge-base', commit, ...main, ...others])).stdout || null;
}
