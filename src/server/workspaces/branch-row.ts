import { and, eq } from 'drizzle-orm';
import { type CheckoutState, hasOwnRepository } from '@/domain/git-state';
import type { Db } from '../db/database';
import { type BranchRow, type RemoteCommit, taskBranches } from '../db/schema/branches';
import type { Checkout } from './workspace-row';

export type CheckoutKey = Pick<Checkout, 'projectId' | 'workspaceId' | 'repositoryId'>;

export const emptyBranch = ({ projectId, workspaceId, repositoryId }: CheckoutKey): BranchRow => ({
  projectId,
  workspaceId,
  repositoryId,
  comparison: null,
  fetchedFor: [],
  pushed: null,
  sending: null,
  rebasedTo: null,
  ghUrl: null,
  update: null,
  move: null,
  conflict: null,
  failure: null,
  notice: null,
});

export async function readBranch(db: Db, checkout: CheckoutKey) {
  const { workspaceId, repositoryId } = checkout;
  const isOwn = and(eq(taskBranches.workspaceId, workspaceId), eq(taskBranches.repositoryId, repositoryId));
  return (await db.select().from(taskBranches).where(isOwn))[0] ?? emptyBranch(checkout);
}

export async function updateBranch(db: Db, checkout: CheckoutKey, fields: Partial<BranchRow>) {
  const { projectId, workspaceId, repositoryId } = checkout;
  await db
    .insert(taskBranches)
    .values({ projectId, workspaceId, repositoryId, ...fields })
    .onConflictDoUpdate({ target: [taskBranches.workspaceId, taskBranches.repositoryId], set: fields });
}

/** A sandboxed checkout is pushed to the task's branch, whatever its own is called. */
export function isOnPushedBranch({ workspace }: Checkout, state: CheckoutState | null, pushed: RemoteCommit) {
  return hasOwnRepository(workspace) ? Boolean(state?.branch) : state?.branch === pushed.branch;
}
