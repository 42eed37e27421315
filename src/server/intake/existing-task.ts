import { and, eq, ne, or } from 'drizzle-orm';
import type { TaskLink } from '@/domain/task';
import type { Db } from '../db/database';
import { issues } from '../db/schema/issues';
import { pullRequests } from '../db/schema/pull-requests';
import { tasks } from '../db/schema/tasks';
import { checkouts, repositories, workspaces } from '../db/schema/workspaces';
import type { ForgePull } from '../forges/forge-client';
import { isLinkedTo, type Source } from './find-source';

const link = { id: tasks.id, title: tasks.title, state: tasks.state };

/** A task that was cancelled or archived makes room for a new one. */
const isKept = and(eq(tasks.archived, false), ne(tasks.state, 'cancelled'));

/** The task that an issue or a pull request already leads to, in any of the project's copies of its repository. */
export async function findExistingTask(db: Db, source: Omit<Source, 'forgeKind'>): Promise<TaskLink | null> {
  const { kind, number } = source;
  const table = kind === 'issue' ? issues : pullRequests;
  const counts = kind === 'issue' ? isKept : or(isKept, eq(pullRequests.isOurs, true));
  const [task] = await db
    .select(link)
    .from(table)
    .innerJoin(repositories, eq(repositories.id, table.repositoryId))
    .innerJoin(tasks, eq(tasks.id, table.taskId))
    .where(and(isLinkedTo(source), eq(table.number, number), counts))
    .limit(1);
  return task ?? null;
}

/** For a pull request that an agent, or `gh`, opened from a task's branch. A fork's branch can have any name. */
export async function findTaskOfBranch(db: Db, source: Source, { head }: ForgePull): Promise<TaskLink | null> {
  if (head.isFork) return null;
  const [task] = await db
    .select(link)
    .from(workspaces)
    .innerJoin(checkouts, eq(checkouts.workspaceId, workspaces.id))
    .innerJoin(repositories, eq(repositories.id, checkouts.repositoryId))
    .innerJoin(tasks, and(eq(tasks.workspaceId, workspaces.id), eq(tasks.borrowsWorkspace, false)))
    .where(and(isLinkedTo(source), eq(workspaces.branch, head.branch)))
    .limit(1);
  return task ?? null;
}
