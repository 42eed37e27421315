import { isDeepStrictEqual } from 'node:util';
import { and, eq, isNull } from 'drizzle-orm';
import type { Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { RunPlan, Schedule } from '@/domain/run';
import type { EditScheduleInput } from '@/domain/run-input';
import { runs } from '../db/schema/runs';
import { refuseArchived, updateTask } from '../tasks/task-row';
import { reopenForRun } from './reopen-task';
import type { RunLimits } from './run-limits';
import { findOpenRun, findUnreconciledId } from './run-row';
import { refuseEarlyExpiry, refuseTooManySchedules, refuseUnknownExecutors } from './schedule-refusals';
import { hasSlotsLeft, type Scheduled, updateSchedule } from './schedule-row';
import { firstSlot, slotAfter } from './slots';

/** Replaces the plan and the time. Runs that have started keep the plan that they started with. */
export async function editSchedule(
  scheduled: Scheduled,
  person: Person,
  input: EditScheduleInput,
  runLimits: RunLimits,
) {
  const { tx, task, schedule: row } = scheduled;
  refuseArchived(task);
  if (row.status === 'cancelled')
    throw new AppError('precondition', phrase`This schedule was cancelled for good. Copy it instead.`);
  if (input.expectedRevision !== row.revision) {
    throw new AppError(
      'conflict',
      phrase`The schedule was edited after you opened it. Start over from its present state, and make your change again.`,
    );
  }
  const plan: RunPlan = {
    nodes: input.nodes,
    coordinator: input.coordinator ?? null,
    onWarning: input.onWarning,
    maxRunSeconds: input.maxRunSeconds,
    maxSteps: input.maxSteps,
    maxNodeTurns: input.maxNodeTurns,
    inputWaitSeconds: input.inputWaitSeconds,
    checks: row.plan.checks,
    inPlace: row.plan.inPlace,
  };
  await refuseUnknownExecutors(tx.db, task.projectId, plan);
  await tx.db
    .update(runs)
    .set({ plan: row.plan })
    .where(and(eq(runs.taskId, task.id), isNull(runs.plan)));
  await updateTask(tx, task, { title: input.name, prompt: input.prompt });
  await updateSchedule(scheduled, { plan, revision: row.revision + 1 });
  await changeTimes(scheduled, person, input, runLimits);
}

async function changeTimes(scheduled: Scheduled, person: Person, input: EditScheduleInput, runLimits: RunLimits) {
  const { tx, task, schedule: row } = scheduled;
  const { schedule } = input;
  const expiresAt = input.expiresAt ? new Date(input.expiresAt) : null;
  const hasNewTime = !isDeepStrictEqual(schedule, row.schedule);
  if (!hasNewTime && expiresAt?.getTime() === row.expiresAt?.getTime()) return;

  const nextAt = hasNewTime ? firstSlotAfterEdit(schedule, tx.now) : comingSlot(scheduled);
  if (nextAt === null) return updateSchedule(scheduled, { expiresAt });
  refuseEarlyExpiry(expiresAt, nextAt);
  // A one-off's run ends the task itself, which would cancel the new slots.
  if ((await findOpenRun(tx.db, task.id))?.workTaskId === task.id)
    throw new AppError('conflict', phrase`Its run is under way. Change the time once that has ended.`);
  if (hasSlotsLeft(row)) return updateSchedule(scheduled, { schedule, nextAt, expiresAt });

  await refuseTooManySchedules(tx.db, runLimits);
  if (await findUnreconciledId(tx.db, task.id)) {
    throw new AppError(
      'precondition',
      phrase`Its last run stopped with unknown effects. Retry or reconcile that run before you give the task a new time.`,
    );
  }
  await updateSchedule(scheduled, { schedule, nextAt, expiresAt, status: 'active' });
  await reopenForRun(tx, task, person);
}

/** An interval may keep the start that it has had all along, although that is now in the past. */
const firstSlotAfterEdit = (schedule: Schedule, now: Date) =>
  schedule.type === 'interval' ? slotAfter(schedule, new Date(schedule.startAt), now) : firstSlot(schedule, now);

const comingSlot = ({ tx, schedule: { status, schedule, nextAt } }: Scheduled) =>
  status === 'active' ? nextAt : slotAfter(schedule, nextAt, tx.now);
