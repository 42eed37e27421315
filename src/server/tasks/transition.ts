import type { Person } from '@/domain/access';
import { fire } from '@/domain/step-rules';
import { decideTransition, type Intent } from '@/domain/transition';
import { startsAgent, type Trigger, type Workflow } from '@/domain/workflow';
import { newId } from '../db/id';
import { evidence, history } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { findStep, findWorkflow } from '../workflows/workflows';
import { refuseArchived, type TaskRow, updateTask } from './task-row';

/** Who asks for a change: a person, or one of the workflow's triggers. */
export type Cause = { person: Person; creating?: true } | { trigger: Trigger };

/** Every change of a task's step or state goes through here. The caller holds the task's lock. */
export async function transition(tx: Tx, workflow: Workflow, task: TaskRow, intent: Intent, cause: Cause) {
  refuseArchived(task);
  const person = 'person' in cause ? cause.person : null;
  const from = 'creating' in cause ? null : task;
  const decision = decideTransition(workflow, from, intent, person ? 'person' : 'rule');
  if (!decision) return;

  const { id: taskId, projectId } = task;
  const { stepId, state } = decision;
  const step = findStep(workflow, stepId);
  const changesState = from?.state !== state;
  await updateTask(tx, task, {
    stepId,
    state,
    // A sign-off is a person's word. It never verifies, and it does not outlive the completion that it was given for.
    outcome: decision.signOff ? 'reported' : 'unknown',
    enteredStepAt: stepId === task.stepId ? task.enteredStepAt : tx.now,
  });

  const historyId = newId('history');
  const stamp = { projectId, taskId, createdAt: tx.now };
  await tx.db
    .insert(history)
    .values({ ...stamp, id: historyId, step: step.name, state, userId: person?.userId, channel: person?.channel });
  if (decision.signOff)
    await tx.db.insert(evidence).values({ ...stamp, id: newId('evidence'), source: 'signed_off', historyId });

  if (changesState && (state === 'completed' || state === 'failed' || state === 'cancelled')) {
    tx.raise('task_ended', { taskId, how: state });
  }
  // A move at turn start already has its prompt: the message that caused it.
  const hasPrompt = 'trigger' in cause && cause.trigger === 'on_turn_start';
  if (decision.enters && startsAgent(step) && !hasPrompt) tx.raise('agent_due', { taskId });
}

export async function fireTrigger(tx: Tx, task: TaskRow, trigger: Trigger) {
  const workflow = await findWorkflow(tx.db, task.projectId, task.workflowId);
  const step = fire(workflow, findStep(workflow, task.stepId), trigger).move?.step;
  if (step) await transition(tx, workflow, task, { type: 'move', step }, { trigger });
}
