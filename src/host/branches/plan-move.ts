// Works out merges and rebases in the real repository, apart from any checkout. So no hook runs, and nothing is half done.
import type { CheckoutMove } from '@/domain/checkout-move';
import type { CommitText } from '@/domain/commit-text';
import type { CheckoutState } from '@/domain/git-state';
import { makeMergeCommit, signingOptions } from '../delivery/commits';
import { git, gitIn, lines } from '../git/git';
import { identityFor } from '../git/identity';
import { mergeTrees } from '../git/merge';
import { isAncestor, treeOf } from '../git/repository';
import { commitState } from '../git/snapshot';
import type { MergeSource } from './branches';

const commitOnTop = (repository: string, parent: string, tree: string) =>
  commitState(repository, { head: parent, branch: null, tree });

/** Merges two trees that were both made from the files of `origin`, a commit. */
async function mergeSince(repository: string, origin: string, ours: string, theirs: string) {
  const [one, other] = await Promise.all([
    commitOnTop(repository, origin, ours),
    commitOnTop(repository, origin, theirs),
  ]);
  return mergeTrees(repository, one, other);
}

/** The tip's files, in a commit that tells git what a squash does not: that they hold that commit's work. */
export async function withSquashedParent(repository: string, tip: string, squashed?: string | null) {
  if (!squashed) return tip;
  return commitState(repository, { head: tip, merging: [squashed], branch: null, tree: await treeOf(repository, tip) });
}

export async function planMergeMove(
  repository: string,
  from: CheckoutState,
  { squashed, ...theirs }: MergeSource,
  text: CommitText,
): Promise<CheckoutMove> {
  const { head, branch } = from;
  const isCommitted = from.tree === (await treeOf(repository, head));
  const incoming = await withSquashedParent(repository, theirs.commit, squashed);
  const commits = await mergeTrees(repository, head, incoming);
  const ours = isCommitted ? head : await commitState(repository, from);
  const files = isCommitted ? commits : await mergeTrees(repository, ours, incoming);
  const { tree, entries } = files;

  const paths = [...new Set([...files.conflicts, ...commits.conflicts])];
  if (paths.length > 0) {
    const to = { head, branch, merging: [theirs.commit], tree };
    return { from, to, made: [], conflict: { ours, theirs, tree, paths, entries } };
  }
  if (await isAncestor(repository, head, theirs.commit)) {
    return { from, to: { head: theirs.commit, branch, tree }, made: [], conflict: null };
  }
  const merged = await makeMergeCommit(repository, { ...text, tree: commits.tree, parents: [head, theirs.commit] });
  return { from, to: { head: merged, branch, tree }, made: [merged], conflict: null };
}

/** A copy of a commit, with its author, date and message, on another parent. */
async function copyCommit(
  repository: string,
  original: string,
  { tree, parent, committer }: { tree: string; parent: string; committer: CommitText['author'] },
) {
  const show = ['log', '--max-count=1', '--no-show-signature', '--date=raw', '--format=%an%x00%ae%x00%ad%x00%B'];
  const [name, email, date, message] = (await git(repository, ...show, original, '--')).split('\0');
  const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` };
  const env = { ...(await identityFor(repository, committer)), ...author };
  const signing = await signingOptions(repository);
  return gitIn(repository, { env, input: message })('commit-tree', tree, '-p', parent, ...signing);
}

/** As `git rebase` does, it leaves out merges, and commits whose change the base has already. */
export async function planRebaseMove(
  repository: string,
  from: CheckoutState,
  { fork, onto, committer }: { fork: string; onto: string; committer: CommitText['author'] },
): Promise<CheckoutMove | null> {
  // Commits from before the fork are other people's, and a copy of one would count as the task's.
  if (!(await isAncestor(repository, fork, onto))) return null;
  const merged = await mergeTrees(repository, from.head, onto);
  const files = await mergeTrees(repository, await commitState(repository, from), onto);
  if (merged.conflicts.length > 0 || files.conflicts.length > 0) return null;

  const own = ['--reverse', '--topo-order', '--parents', '--no-merges', '--cherry-pick', '--right-only'];
  const made: string[] = [];
  let tree = await treeOf(repository, onto);
  for (const line of lines(await git(repository, 'rev-list', ...own, `${onto}...${from.head}`, '--'))) {
    const [commit = '', parent] = line.split(' ');
    const picked = parent && (await mergeTrees(repository, await commitOnTop(repository, parent, tree), commit));
    if (!picked || picked.conflicts.length > 0) return null;
    if (picked.tree === tree) continue;
    tree = picked.tree;
    made.push(await copyCommit(repository, commit, { tree, parent: made.at(-1) ?? onto, committer }));
  }
  // A merge that was left out may have held a change of its own.
  if (tree !== merged.tree) return null;
  return { from, to: { head: made.at(-1) ?? onto, branch: from.branch, tree: files.tree }, made, conflict: null };
}

/** The move's files, with whatever was written since it was planned. Null if the two conflict. */
export async function adaptMove(repository: string, { from, to }: CheckoutMove, currentTree: string) {
  if (currentTree === from.tree || currentTree === to.tree) return to.tree;
  const { tree, conflicts } = await mergeSince(repository, await commitState(repository, from), currentTree, to.tree);
  return conflicts.length > 0 ? null : tree;
}
