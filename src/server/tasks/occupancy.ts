import { and, eq, isNull, ne, notInArray } from 'drizzle-orm';
import { isWaiting } from '@/domain/task';
import type { Step } from '@/domain/workflow';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import type { TaskStatus } from '../live/signal';
import { hasOwnCard } from './task-row';

const GIVEN_UP = ['failed', 'cancelled'] as const;

/** Whether the task counts toward its step's WIP limit. A waiting task does not: its dependencies may need the slot. */
export const holdsSlot = (task: TaskStatus) =>
  !task.archived && !task.observed && !isWaiting(task) && !GIVEN_UP.some((state) => state === task.state);

/** How many more tasks the step can take, not counting `forTaskId`. The caller holds the workflow's lock. */
export async function freeSlots(db: Db, step: Step, forTaskId = '') {
  if (step.wipLimit === 0) return Infinity;
  const holders = and(
    eq(tasks.stepId, step.id),
    eq(tasks.archived, false),
    eq(tasks.observed, false),
    eq(tasks.awaitsSlot, false),
    eq(tasks.awaitsDependencies, false),
    notInArray(tasks.state, [...GIVEN_UP]),
    isNull(tasks.schedule),
    hasOwnCard,
    ne(tasks.id, forTaskId),
  );
  return step.wipLimit - (await db.$count(tasks, holders));
}
