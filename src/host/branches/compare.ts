// Runs in the real repository, on states that snapshots have stored there.
import type { RemoteChange } from '@/domain/branch-standing';
import { BRANCHES, type CheckoutState, commitsOf } from '@/domain/git-state';
import { forkPoint, type History } from '../git/fork-point';
import { git, lines } from '../git/git';
import { mergeTrees } from '../git/merge';
import { ownCommits } from '../git/reflog';
import { isAncestor, treeOf } from '../git/repository';
import { commitState } from '../git/snapshot';
import { baseTip } from '../remotes/base-tip';
import type { BaseComparison, BaseQuestion, RemoteQuestion } from './branches';
import { withSquashedParent } from './plan-move';

interface Origin {
  repository: string;
  baseRef: string;
  baseCommit: string;
  forkCommit: string | null;
}

const countCommits = async (repository: string, ...revisions: string[]) =>
  Number(await git(repository, 'rev-list', '--count', ...revisions, '--'));

/** The fetched copy, unless the local one has commits of its own. */
async function chooseBase({ repository, baseRef }: Origin, { copies, prefersFetched }: BaseQuestion) {
  const { local, fetched } = copies;
  if (!local || !fetched) return fetched ?? local;
  if (prefersFetched || (await isAncestor(repository, local.commit, fetched.commit))) return fetched;
  // What looks like its own may only be what the remote held before it was rewritten.
  return (await baseTip(repository, baseRef))?.commit === fetched.commit ? fetched : local;
}

async function findFork({ repository, baseRef, baseCommit, forkCommit }: Origin, state: CheckoutState) {
  const { head, merging = [], branch } = state;
  const madeHere = branch ? [...(await ownCommits(repository, [BRANCHES + branch]))] : [];
  return forkPoint({ directory: repository, head, merging, madeHere }, baseRef, baseCommit, forkCommit ?? baseCommit);
}

/** Whether one commit of the base makes the same change as all of the work. Later commits may have edited it since. */
async function wasSquashed(repository: string, tip: string, fork: string, tree: string) {
  const squashed = await commitState(repository, { head: fork, branch: null, tree });
  return (await countCommits(repository, '--cherry-pick', '--right-only', `${tip}...${squashed}`, `^${fork}`)) === 0;
}

interface Attempt {
  state: CheckoutState;
  fork: string;
  squashed?: string | null;
}

async function tryMerging(repository: string, tip: string, { state, fork, squashed }: Attempt) {
  if (tip === fork) return { conflicts: [], holdsWork: false };
  const theirs = await withSquashedParent(repository, tip, squashed);
  const { tree, conflicts } = await mergeTrees(repository, theirs, await commitState(repository, state));
  const holdsWork =
    conflicts.length === 0
      ? tree === (await treeOf(repository, tip))
      : await wasSquashed(repository, tip, fork, state.tree);
  return { conflicts, holdsWork };
}

async function findSquashed(repository: string, tip: string, fork: string, { state, delivered }: BaseQuestion) {
  if (tip === fork) return null;
  for (const head of delivered) {
    // Once the work has taken a newer base in, git's own history says what the two share.
    if (!(await isAncestor(repository, head, state.head)) || !(await isAncestor(repository, fork, head))) continue;
    const tree = await treeOf(repository, head);
    if (tree === state.tree || (await isAncestor(repository, head, tip))) return null;
    if ((await tryMerging(repository, tip, { state: { head, branch: null, tree }, fork })).holdsWork) return head;
  }
  return null;
}

export async function compareWithBase(origin: Origin, question: BaseQuestion): Promise<BaseComparison> {
  const { repository } = origin;
  const { state, copies, prefersFetched, earlier } = question;
  const base = await chooseBase(origin, question);
  // Most tasks that stay on the board are merged, and stay so while the base only grows.
  if (base && earlier?.mergedIn && (await isAncestor(repository, earlier.mergedIn, base.commit))) return earlier;

  // A base that is fast-forwarded onto the work does not change where that began.
  const fork = earlier?.fork ?? (await findFork(origin, state));
  const tip = base?.commit ?? fork;
  const [ahead, behind, forkTree] = await Promise.all([
    tip === state.head ? 0 : countCommits(repository, state.head, `^${tip}`),
    tip === fork ? 0 : countCommits(repository, tip, '--not', ...commitsOf(state)),
    treeOf(repository, fork),
  ]);
  const position = { base, fork, ahead, behind, hasWork: forkTree !== state.tree };
  if (!position.hasWork) return { ...position, conflicts: [], mergedIn: null, squashed: null };

  const squashed = await findSquashed(repository, tip, fork, question);
  const { conflicts, holdsWork } = await tryMerging(repository, tip, { state, fork, squashed });
  const other = [copies.local, copies.fetched].find((copy) => copy && copy.commit !== tip && !prefersFetched);
  const isInOther = !holdsWork && other && (await tryMerging(repository, other.commit, { state, fork })).holdsWork;
  const mergedIn = (holdsWork && tip) || (isInOther && other.commit) || null;
  return mergedIn
    ? { ...position, ahead: 0, behind: 0, conflicts: [], mergedIn, squashed }
    : { ...position, conflicts, mergedIn, squashed };
}

export async function compareWithRemote(
  repository: string,
  { state, tip, known, rebasedTo }: RemoteQuestion,
): Promise<RemoteChange['kind'] | null> {
  const { head } = state;
  if (tip === head) return null;
  const hasTip = await isAncestor(repository, tip, head);
  if (tip === known)
    return hasTip || (rebasedTo && (await isAncestor(repository, rebasedTo, head))) ? null : 'diverged';
  // A branch that was set back has nothing new, and yet the next push would undo that.
  if (await isAncestor(repository, tip, known)) return 'rewritten';
  if (hasTip) return null;
  if (!(await isAncestor(repository, known, tip))) return 'rewritten';

  // Both the commits and the files as they are must take the new commits.
  for (const ours of [head, await commitState(repository, state)]) {
    if ((await mergeTrees(repository, ours, tip)).conflicts.length > 0) return 'conflicts';
  }
  return 'new_commits';
}

export async function findUnknownCommit({ directory, head, merging, madeHere }: History, fork: string) {
  const range = ['--ignore-missing', head, ...merging, '--not', fork, '--remotes', '--'];
  const commits = lines(await git(directory, 'rev-list', ...range));
  if (commits.length === 0) return null;
  const own = madeHere ? new Set(madeHere) : await ownCommits(directory, ['HEAD']);
  return commits.find((id) => !own.has(id)) ?? null;
}
