import { asc, eq } from 'drizzle-orm';
import { history } from '../db/schema/tasks';
import { users } from '../db/schema/team';
import type { Chat } from './chat';

/** The name of the person who made the task, if a person did and the workflow's prompt is only their description. */
export async function requesterOf({ tx, task }: Chat, prompt: string) {
  if (prompt !== task.prompt) return undefined;
  const [creation] = await tx.db
    .select({ name: users.name })
    .from(history)
    .leftJoin(users, eq(users.id, history.userId))
    .where(eq(history.taskId, task.id))
    .orderBy(asc(history.ordinal))
    .limit(1);
  return creation?.name ?? undefined;
}
