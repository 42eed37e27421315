import { asc, eq } from 'drizzle-orm';
import { groupBy } from '@/domain/group-by';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { observedSessions } from '../db/schema/usage';
import { checkouts, repositories } from '../db/schema/workspaces';
import { noGroup, type TaskGroup } from './task-group';

/**
 * Returns a look-up of each task's repository. Nothing tells how a task's cost divides among several, so those make one
 * group together. A task without a checkout goes by the folder in which its own logged session ran.
 */
export async function readTaskRepositories(db: Db, projectId: string) {
  const { id, name, path } = repositories;
  const all = await db
    .select({ id, name, path })
    .from(repositories)
    .where(eq(repositories.projectId, projectId))
    .orderBy(asc(name), asc(id));
  const checkedOut = await db
    .select({ taskId: tasks.id, repositoryId: checkouts.repositoryId })
    .from(tasks)
    .innerJoin(checkouts, eq(checkouts.workspaceId, tasks.workspaceId))
    .where(eq(tasks.projectId, projectId));
  const logged = await db
    .select({ taskId: observedSessions.homeTaskId, directory: observedSessions.directory })
    .from(observedSessions)
    .where(eq(observedSessions.projectId, projectId));

  const groups = new Map<string, TaskGroup>();
  const innermostFirst = all.toSorted((a, b) => b.path.length - a.path.length);
  for (const { taskId, directory } of logged) {
    const around = innermostFirst.find((repository) => `${directory}/`.startsWith(`${repository.path}/`));
    if (taskId && around) groups.set(taskId, { key: around.id, label: around.name });
  }
  for (const [taskId, own] of groupBy(checkedOut, (checkout) => checkout.taskId)) {
    const used = all.filter((repository) => own.some(({ repositoryId }) => repositoryId === repository.id));
    groups.set(taskId, {
      key: used.map((repository) => repository.id).join('+'),
      label: used.map((repository) => repository.name).join(' + '),
    });
  }
  return (taskId: string | null) => groups.get(taskId ?? '') ?? noGroup;
}
