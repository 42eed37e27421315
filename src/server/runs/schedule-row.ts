import { eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { ScheduledTask, ScheduleSummary } from '@/domain/run';
import { schedules } from '../db/schema/runs';
import type { Tx } from '../live/event-log';
import { type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';

export type ScheduleRow = typeof schedules.$inferSelect;

/** A task and its schedule, locked within one change. The task's lock covers its runs too. */
export interface Scheduled {
  tx: Tx;
  task: TaskRow;
  schedule: ScheduleRow;
}

export const noSuchSchedule = (id: string) => new AppError('not_found', phrase`There is no scheduled task ${id}.`);

export async function lockScheduled(tx: Tx, taskId: string): Promise<Scheduled | undefined> {
  const task = await tryLockTask(tx, taskId);
  const [schedule] = await tx.db.select().from(schedules).where(eq(schedules.taskId, taskId));
  return task && schedule && { tx, task, schedule };
}

export function scheduleView(task: Pick<TaskRow, 'id' | 'title' | 'prompt'>, row: ScheduleRow): ScheduledTask {
  const { workspace, schedule, status, plan, expiresAt, createdAt } = row;
  return {
    id: task.id,
    name: task.title,
    prompt: task.prompt,
    workspace,
    schedule,
    status,
    ...plan,
    nextRunAt: nextRunAt(row)?.toISOString() ?? null,
    expiresAt: expiresAt?.toISOString() ?? null,
    createdAt: createdAt.toISOString(),
    revision: row.revision,
  };
}

const nextRunAt = ({ status, nextAt, expiresAt }: ScheduleRow) =>
  status === 'active' && nextAt && (!expiresAt || nextAt < expiresAt) ? nextAt : null;

export const hasSlotsLeft = ({ status }: ScheduleRow) => status === 'active' || status === 'paused';

type Changeable = 'status' | 'nextAt' | 'expiresAt' | 'schedule' | 'plan' | 'revision';

export async function updateSchedule(scheduled: Scheduled, fields: Partial<Pick<ScheduleRow, Changeable>>) {
  const { tx, schedule } = scheduled;
  Object.assign(schedule, fields);
  const wakeAt = hasSlotsLeft(schedule) ? (nextRunAt(schedule) ?? schedule.expiresAt) : null;
  await tx.db
    .update(schedules)
    .set({ ...fields, wakeAt })
    .where(eq(schedules.taskId, schedule.taskId));
  await summarise(scheduled);
  tx.raise('timetable_changed', {});
}

/** Puts the schedule's state on the task, whose live updates then tell screens to read its runs again. */
export function summarise(
  { tx, task, schedule }: Scheduled,
  lastRun: ScheduleSummary['lastRun'] = task.schedule?.lastRun ?? null,
) {
  const summary = { status: schedule.status, nextRunAt: nextRunAt(schedule)?.toISOString() ?? null, lastRun };
  return updateTask(tx, task, { schedule: summary });
}
