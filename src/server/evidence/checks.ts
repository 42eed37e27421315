import { asc, eq, inArray, or, type SQL } from 'drizzle-orm';
import { newId } from '@/common/id';
import type { Check, CheckSpec } from '@/domain/check';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Db } from '../db/database';
import { checks } from '../db/schema/proof';
import { checkouts } from '../db/schema/workspaces';

export type CheckOwner = { taskId: string } | { repositoryId: string };

export const ownedBy = (owner: CheckOwner) =>
  'taskId' in owner ? eq(checks.taskId, owner.taskId) : eq(checks.repositoryId, owner.repositoryId);

export async function readChecks(db: Db, where: SQL | undefined): Promise<Check[]> {
  const rows = await db.select().from(checks).where(where).orderBy(asc(checks.ordinal));
  return rows.map(({ id, repositoryId, spec }) => ({ ...spec, id, repositoryId }));
}

/** A task's own checks, and those of its repositories. */
export function listChecks(db: Db, task: { id: string; workspaceId: string }) {
  const repositoryIds = db
    .select({ id: checkouts.repositoryId })
    .from(checkouts)
    .where(eq(checkouts.workspaceId, task.workspaceId));
  return readChecks(db, or(eq(checks.taskId, task.id), inArray(checks.repositoryId, repositoryIds)));
}

export async function addCheck(db: Db, projectId: string, owner: CheckOwner, spec: CheckSpec) {
  if ((await db.$count(checks, ownedBy(owner))) >= limits.checks) {
    throw new AppError('validation', `A task or a repository has at most ${limits.checks} checks of its own.`);
  }
  const id = newId('check');
  await db.insert(checks).values({ ...owner, id, projectId, spec });
  return id;
}
