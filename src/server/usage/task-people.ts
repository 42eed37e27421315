import { and, asc, eq, isNull } from 'drizzle-orm';
import { among } from '../db/among';
import type { Db } from '../db/database';
import { history, tasks } from '../db/schema/tasks';
import { users } from '../db/schema/team';
import { noGroup, type TaskGroup } from './task-group';

/** Returns a look-up of who made each task of a project: what `authorOf` says of one, and for a run its schedule's maker. */
export async function readTaskPeople(db: Db, projectId: string) {
  const isMadeHere = and(eq(tasks.projectId, projectId), eq(tasks.observed, false));
  const { id, authorId, parentId, runOfId } = tasks;
  const rows = await db.select({ id, authorId, parentId, runOfId }).from(tasks).where(isMadeHere);
  const creations = await db
    .selectDistinctOn([history.taskId], { taskId: history.taskId, userId: history.userId })
    .from(history)
    .innerJoin(tasks, eq(tasks.id, history.taskId))
    .where(and(isMadeHere, isNull(authorId)))
    .orderBy(history.taskId, asc(history.ordinal));
  const byId = new Map(rows.map((task) => [task.id, task]));
  const creators = new Map(creations.map(({ taskId, userId }) => [taskId, userId]));

  function personIdOf(taskId: string | null): string | null {
    const task = byId.get(taskId ?? '');
    if (!task) return null;
    return task.authorId ?? creators.get(task.id) ?? personIdOf(task.parentId ?? task.runOfId);
  }

  const personIds = [...new Set(rows.flatMap((task) => personIdOf(task.id) ?? []))];
  const people = await db.select({ key: users.id, label: users.name }).from(users).where(among(users.id, personIds));
  const groups = new Map(people.map((person) => [person.key, person]));
  return (taskId: string | null): TaskGroup => groups.get(personIdOf(taskId) ?? '') ?? noGroup;
}
