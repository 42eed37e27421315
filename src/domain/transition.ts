import { AppError } from './error';
import { isActive, type TaskState } from './task';
import { completesTask, type Step, startIndex, stepIndex, type Workflow } from './workflow';

export type Intent = { type: 'move'; step: Step } | { type: 'cancel' } | { type: 'fail' } | { type: 'reopen' };

export interface Place {
  stepId: string;
  state: TaskState;
}

export interface Decision extends Place {
  /** The step's entry actions are due. */
  enters: boolean;
  signOff: boolean;
}

const activeStateAt = (workflow: Workflow, stepId: string): TaskState =>
  stepIndex(workflow, stepId) < startIndex(workflow) ? 'todo' : 'in_progress';

/** What an intent does to a task, or null if nothing. `from` is null for a task being created. */
export function decideTransition(
  workflow: Workflow,
  from: Place | null,
  intent: Intent,
  mover: 'person' | 'rule',
): Decision | null {
  if (intent.type === 'move') return decideMove(workflow, from, intent.step, mover);
  if (!from) return null;
  const stay = { stepId: from.stepId, enters: false, signOff: false };
  if (intent.type === 'reopen') {
    if (from.state === 'completed') {
      throw new AppError('precondition', 'A completed task reopens when you move it to another step.');
    }
    return isActive(from.state) ? null : { ...stay, state: activeStateAt(workflow, from.stepId) };
  }
  const state = intent.type === 'cancel' ? 'cancelled' : 'failed';
  if (from.state === state) return null;
  if (!isActive(from.state)) {
    throw new AppError('precondition', `The task is already ${from.state}. Reopen it first.`);
  }
  return { ...stay, state };
}

function decideMove(workflow: Workflow, from: Place | null, step: Step, mover: 'person' | 'rule'): Decision | null {
  const completes = completesTask(workflow, step);
  // A reopened task can stand in the completing step; moving it there again is its way to completion.
  const awaitsCompletion = completes && from !== null && isActive(from.state);
  if (from?.stepId === step.id && !awaitsCompletion) return null;
  if (from?.state === 'failed' || from?.state === 'cancelled') {
    return { stepId: step.id, state: from.state, enters: false, signOff: false };
  }
  if (!completes) return { stepId: step.id, state: activeStateAt(workflow, step.id), enters: true, signOff: false };
  if (mover === 'rule') return null;
  return { stepId: step.id, state: 'completed', enters: true, signOff: true };
}
