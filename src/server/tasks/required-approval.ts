import { and, eq, inArray, isNull } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { GateFacts } from '@/domain/gate';
import { phrase } from '@/domain/phrase';
import type { ProjectSettings } from '@/domain/project-settings';
import { isExemptFromApproval } from '@/domain/required-approval';
import { activeStates } from '@/domain/task';
import { isApprovedByAnother, reviewOn } from '@/domain/task-review';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { readSettings } from '../team/projects';
import type { TaskRow } from './task-row';

/** Borrowed files are reviewed with the task that owns them, for as long as that has the gate ahead of it. */
async function isReviewedWithOwner(db: Db, { borrowsWorkspace, workspaceId }: TaskRow) {
  if (!borrowsWorkspace) return false;
  const isOpenOwner = and(
    eq(tasks.workspaceId, workspaceId),
    eq(tasks.borrowsWorkspace, false),
    eq(tasks.archived, false),
    inArray(tasks.state, [...activeStates]),
    isNull(tasks.runOfId),
  );
  return (await db.$count(tasks, isOpenOwner)) > 0;
}

/** Undefined if the task needs no approval. */
export async function approvalOf(
  db: Db,
  task: TaskRow,
  { requiresApproval }: Pick<ProjectSettings, 'requiresApproval'>,
): Promise<GateFacts['approval']> {
  if (!requiresApproval || isExemptFromApproval(task) || (await isReviewedWithOwner(db, task))) return undefined;
  return isApprovedByAnother(reviewOn(task.review, task.tree)) ? 'given' : 'missing';
}

export const isApprovalMissing = async (db: Db, task: TaskRow) =>
  (await approvalOf(db, task, await readSettings(db, task.projectId))) === 'missing';

/** Call it only as a person asks. A queued move is made inside another task's change, which must not fail. */
export async function refuseUnapprovedOverride(db: Db, task: TaskRow) {
  if (!(await isApprovalMissing(db, task))) return;
  throw new AppError(
    'precondition',
    phrase`This project requires an approval, and an override does not replace it. Request a review first.`,
  );
}
