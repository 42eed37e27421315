import { fire } from '@/domain/step-rules';
import { completesTask, type Step, type Steps, startsAgent, stepIndex, stepsFedBy } from '@/domain/workflow';

/** What happens by itself to a task that is moved into a step. */
export function effectOfEntering(workflow: Steps, step: Step) {
  if (completesTask(workflow, step)) return 'completes';
  if (startsAgent(step)) return 'startsAgent';
  if (fire(workflow, step, 'on_enter').move || stepsFedBy(workflow, step.id).length > 0) return 'movesOn';
  return 'rests';
}

/** The nearest step of the draft in which a deleted step's tasks just rest: an earlier one, else a later one. */
export function usualTarget(draft: Steps, deletedId: string) {
  const index = Math.max(0, stepIndex(draft, deletedId));
  const nearestFirst = [...draft.steps.slice(0, index).reverse(), ...draft.steps.slice(index)];
  return nearestFirst.find((step) => step.id !== deletedId && effectOfEntering(draft, step) === 'rests');
}
