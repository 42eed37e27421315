import { and, asc, eq, sql } from 'drizzle-orm';
import { isActive, isAtGate } from '@/domain/task';
import { completesTask, stepsFedBy } from '@/domain/workflow';
import { tasks } from '../db/schema/tasks';
import { steps } from '../db/schema/workflows';
import type { EventLog, Tx } from '../live/event-log';
import type { Signals, TaskStatus } from '../live/signal';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { listDependants, releaseIfFree } from './dependencies';
import { freeSlots, holdsSlot } from './occupancy';
import { admitQueued, fillSlots } from './slots';
import { hasOwnCard, needsNoSlot, publishTask, tryLockTask, updateTask } from './task-row';
import { byRule, fireSubtasksEnded, transition } from './transition';

/** What other tasks do when a task or a workflow changes. It commits with the change, so it happens exactly once. */
export function followOn(log: EventLog) {
  log.during('task_status_changed', async ({ before, after }, tx) => {
    if (after.observed) return;
    const keepsSlot = holdsSlot(after) && after.stepId === before?.stepId;
    if (before && holdsSlot(before) && !keepsSlot) await refill(tx, before);
    if (isOpen(after)) await offerToFedSteps(tx, after, before?.stepId);
    if (before?.state === after.state && before.archived === after.archived) return;
    if (after.parentId) await rollUp(tx, after.parentId);
    if (!before) return;
    if (!isOpen(before) && isOpen(after)) await rejoin(tx, after, !holdsSlot(before));
    for (const { id } of await listDependants(tx.db, after.id)) {
      const dependant = await tryLockTask(tx, id);
      if (dependant && after.state === 'completed') await releaseIfFree(tx, dependant);
      publishTask(tx, id);
    }
  });

  log.during('task_deleted', async (task, tx) => {
    if (task.observed) return;
    if (holdsSlot(task)) await refill(tx, task);
    if (task.parentId) await rollUp(tx, task.parentId);
  });

  log.during('task_rested', (task, tx) => offerToFedSteps(tx, task));
  log.during('step_dropped', relocate);

  log.during('workflow_changed', async (changed, tx) => {
    const workflow = await lockWorkflow(tx, changed);
    const proposed = await tx.db
      .select()
      .from(tasks)
      .where(and(eq(tasks.workflowId, workflow.id), eq(tasks.archived, false), sql`${tasks.pendingMove} is not null`))
      .for('no key update');
    for (const task of proposed) {
      const target = workflow.steps.find(({ id }) => id === task.pendingMove?.stepId);
      const stillHolds = target && (!isAtGate(task) || completesTask(workflow, target));
      if (!stillHolds) await transition(tx, workflow, task, { type: 'carry_on' }, byRule);
    }
    for (const step of workflow.steps) await fillSlots(tx, workflow, step);
  });
}

const isOpen = ({ archived, state }: Pick<TaskStatus, 'archived' | 'state'>) => !archived && isActive(state);

async function refill(tx: Tx, leaver: TaskStatus) {
  const workflow = await lockWorkflow(tx, leaver);
  const step = workflow.steps.find(({ id }) => id === leaver.stepId);
  if (!step?.wipLimit) return;
  // The task that freed the slot may just have been put back in the feeder.
  await fillSlots(tx, workflow, step, leaver.id);
}

/** A task that has come to rest in a feeder takes a slot that was free already, but not in the step that it just left. */
async function offerToFedSteps(tx: Tx, task: Signals['task_rested'], leftStepId?: string) {
  const isFed = and(eq(steps.workflowId, task.workflowId), eq(steps.pullFromStepId, task.stepId));
  if ((await tx.db.$count(steps, isFed)) === 0) return;
  const workflow = await lockWorkflow(tx, task);
  for (const step of stepsFedBy(workflow, task.stepId))
    await fillSlots(tx, workflow, step, step.id === leftStepId ? task.id : undefined);
}

/** What a reopened or unarchived task waited for may have come in the meantime, and its slot may have gone. */
async function rejoin(tx: Tx, status: TaskStatus, gaveUpSlot: boolean) {
  const task = await tryLockTask(tx, status.id);
  if (!task) return;
  if (task.awaitsDependencies) return releaseIfFree(tx, task);
  const workflow = await lockWorkflow(tx, task);
  const step = findStep(workflow, task.stepId);
  if (task.awaitsSlot) await admitQueued(tx, workflow, step);
  else if (gaveUpSlot && !needsNoSlot(task) && (await freeSlots(tx.db, step, task.id)) <= 0)
    await transition(tx, workflow, task, { type: 'queue' }, byRule);
  else await fireSubtasksEnded(tx, task);
}

async function rollUp(tx: Tx, parentId: string) {
  const parent = await tryLockTask(tx, parentId);
  if (!parent) return;
  const children = await tx.db
    .select({ state: tasks.state })
    .from(tasks)
    .where(and(eq(tasks.parentId, parentId), eq(tasks.archived, false), hasOwnCard));
  const subtasks = {
    total: children.length,
    completed: children.filter(({ state }) => state === 'completed').length,
    open: children.filter(({ state }) => isActive(state)).length,
  };
  const allJustEnded = parent.subtasks.open > 0 && subtasks.open === 0 && subtasks.total > 0;
  await updateTask(tx, parent, { subtasks, subtasksEndedUnseen: allJustEnded || parent.subtasksEndedUnseen });
  if (allJustEnded) await fireSubtasksEnded(tx, parent);
}

async function relocate({ stepId, toStepId, person }: Signals['step_dropped'], tx: Tx) {
  const held = await tx.db
    .select()
    .from(tasks)
    .where(eq(tasks.stepId, stepId))
    .orderBy(asc(tasks.enteredStepAt))
    .for('no key update');
  for (const task of held) {
    const workflow = await lockWorkflow(tx, task);
    const step = findStep(workflow, toStepId);
    await transition(tx, workflow, task, { type: 'move', step }, { by: person, occasion: 'step_dropped' });
  }
}
