import type { Step } from './workflow';

/** The step with its own id, and every id that it refers to, exchanged. An id that is not listed stays. */
export function withStepIds(step: Step, ids: Map<string, string>): Step {
  const exchange = (id: string) => ids.get(id) ?? id;
  const events = Object.entries(step.events).map(([trigger, actions]) => [
    trigger,
    actions.map((action) => (action.type === 'move_to_step' ? { ...action, stepId: exchange(action.stepId) } : action)),
  ]);
  return {
    ...step,
    id: exchange(step.id),
    pullFromStepId: step.pullFromStepId && exchange(step.pullFromStepId),
    events: Object.fromEntries(events),
  };
}
