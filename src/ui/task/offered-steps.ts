import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import { completesTask, offersMove, type Step, type Workflow } from '@/domain/workflow';

export function isOffered(workflow: Workflow, task: Task, step: Step) {
  // An entrant stays in its step, and a race has no work to complete until one is kept.
  if (task.entrantOfId || (awaitsWinner(task) && completesTask(workflow, step))) return false;
  return offersMove(workflow, task.stepId, step);
}
