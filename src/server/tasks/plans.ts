import { eq } from 'drizzle-orm';
import type { Db } from '../db/database';
import { taskPlans } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { publishTask, type TaskRow } from './task-row';

export interface PlanText {
  content: string;
  title?: string;
}

export async function readPlan(db: Db, taskId: string) {
  const [plan] = await db.select().from(taskPlans).where(eq(taskPlans.taskId, taskId));
  if (!plan) return null;
  return { title: plan.title, content: plan.content, by: plan.author, at: plan.updatedAt.toISOString() };
}

/** Without a title, the plan keeps the one that it has. The caller holds the task's lock. */
export async function savePlan(tx: Tx, task: TaskRow, { content, title }: PlanText, author: string) {
  const fields = { content, author, updatedAt: tx.now };
  await tx.db
    .insert(taskPlans)
    .values({ ...fields, title: title ?? '', taskId: task.id, projectId: task.projectId })
    .onConflictDoUpdate({ target: taskPlans.taskId, set: { ...fields, title } });
  publishTask(tx, task.id);
}

export async function deletePlan(tx: Tx, task: TaskRow) {
  await tx.db.delete(taskPlans).where(eq(taskPlans.taskId, task.id));
  publishTask(tx, task.id);
}
