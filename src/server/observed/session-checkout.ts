import { join } from 'node:path';
import { AppError } from '@/domain/error';
import type { FoundCheckout } from '@/domain/git-state';
import type { Host } from '@/host/host';
import { checkouts } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import type { TaskRow } from '../tasks/task-row';
import { registerRepository } from '../workspaces/repositories';
import { lockWorkspace, updateWorkspace } from '../workspaces/workspace-row';

/** The person's checkout in which a terminal session ran. */
export interface SessionCheckout extends FoundCheckout {
  path: string;
  subfolder: string;
  baseRef: string;
}

/** Gives the reason instead if git cannot follow the work in that folder. */
export async function findSessionCheckout(
  { repositories }: Host,
  folder: string,
  startedAt: Date,
): Promise<SessionCheckout | { missingBecause: string }> {
  try {
    if (!(await repositories.isInRepository(folder)))
      return { missingBecause: `${folder} is not in a git repository.` };
    const { root, subfolder } = await repositories.locate(folder);
    const baseRef = await repositories.resolveBase(root);
    // Such as any folder in a home folder that is kept in git.
    if (subfolder && !(await repositories.hasFolder(root, baseRef, subfolder)))
      return { missingBecause: `Nothing in ${join(root, subfolder)} is committed to the repository around it.` };
    return { ...(await repositories.describeCheckout(root, startedAt)), path: root, subfolder, baseRef };
  } catch (error) {
    if (error instanceof AppError && error.code === 'validation') return { missingBecause: error.message };
    throw error;
  }
}

/**
 * Makes it the task's checkout, where it stands. In a worktree of ours some agents would not find their conversation,
 * and all would go on editing the paths that they remember.
 */
export async function attachCheckout(tx: Tx, task: TaskRow, checkout: SessionCheckout, repository: string) {
  const { projectId, workspaceId } = task;
  const { path, subfolder, baseRef, gitDir, startCommit } = checkout;
  const workspace = await lockWorkspace(tx, workspaceId);
  const { id: repositoryId } = await registerRepository(tx, projectId, repository);
  await tx.db.insert(checkouts).values({
    projectId,
    workspaceId,
    repositoryId,
    position: 0,
    path,
    subfolder,
    baseRef,
    baseCommit: startCommit,
    gitDir,
    setup: 'done',
    mayLinkToOriginals: false,
  });
  if (workspace) await updateWorkspace(tx, workspace, { folder: path, status: 'idle' });
}
