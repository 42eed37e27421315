import { tryGit } from '../git/git';
import { mergeTrees } from '../git/merge';
import { defaultRemote, remoteBranchOf } from '../git/remotes';
import { commitOf, isAncestor, treeOf } from '../git/repository';
import type { JudgedChange } from './branches';

export async function coversPullRequest(repository: string, { baseRef, judgedFrom, head, into }: JudgedChange) {
  const base = await remoteBranchOf(repository, baseRef);
  const remote = base?.remote ?? (await defaultRemote(repository));
  const tip = await commitOf(repository, `refs/remotes/${remote}/${into}`);
  const shared = tip && (await tryGit(repository, ['merge-base', head, tip])).stdout;
  if (!tip || !shared) return false;
  // The work may have undone what it took from that other branch, such as a test that its own base never had.
  if (base?.branch !== into && !(await isAncestor(repository, shared, judgedFrom))) return false;
  if (await isAncestor(repository, judgedFrom, tip)) return true;

  // What the task began on may have been squashed into that branch since.
  const { tree, conflicts } = await mergeTrees(repository, shared, judgedFrom);
  return conflicts.length === 0 && tree === (await treeOf(repository, shared));
}
