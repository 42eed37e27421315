import { gitIn, listPaths, SCRATCH_IDENTITY } from '@/host/git/git';
import { mergeTrees } from '@/host/git/merge';
import { commitOf, isAncestor } from '@/host/git/repository';
import { commitState, readState, treeOf } from '@/host/git/snapshot';
import { worktreeFault } from '@/host/git/worktree';
import type { Db } from '../db/database';
import { type Checkout, isMade, listCheckouts, type WorkspaceRow } from './workspace-row';

/** The base branch, or the work of the tasks before this one, merged or not. */
export async function startingCommit(
  db: Db,
  { startsFromIds }: WorkspaceRow,
  { repository, repositoryId, baseRef }: Checkout,
  log: (text: string) => void,
) {
  let start: string | null = null;
  for (const workspaceId of startsFromIds) {
    const earlier = (await listCheckouts(db, workspaceId)).find((other) => other.repositoryId === repositoryId);
    const work = earlier && (await workIn(earlier));
    if (work) start = start ? await combine(repository, start, work, log) : work;
  }
  return start ?? commitOf(repository, baseRef);
}

async function workIn(checkout: Checkout) {
  const { repository } = checkout;
  const isThere = isMade(checkout) && !(await worktreeFault(checkout));
  const state = isThere ? (await readState(checkout)).state : checkout.lastState;
  if (!state) return null;
  const isCommitted = state.tree === (await treeOf(repository, state.head));
  return isCommitted ? state.head : commitState(repository, state, 'Uncommitted work of the task before');
}

/** A conflict keeps both sides, between git's markers, for the agent to settle. */
async function combine(repository: string, ours: string, theirs: string, log: (text: string) => void) {
  if (await isAncestor(repository, theirs, ours)) return ours;
  const { tree, conflicts } = await mergeTrees(repository, ours, theirs);
  const note =
    conflicts.length > 0 ? `The tasks before conflict. These files hold both sides:\n${listPaths(conflicts)}` : '';
  if (note) log(`${note}\n`);
  const message = `Combine the work of the tasks before\n\n${note}`.trim();
  return gitIn(repository, { env: SCRATCH_IDENTITY })('commit-tree', tree, '-p', ours, '-p', theirs, '-m', message);
}
