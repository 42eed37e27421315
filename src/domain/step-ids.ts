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

/** The steps that this one moves to, or is fed by. */
export const referencesOf = ({ events, pullFromStepId }: Step) => [
  ...Object.values(events)
    .flat()
    .flatMap((action) => (action.type === 'move_to_step' ? [action.stepId] : [])),
  ...(pullFromStepId === null ? [] : [pullFromStepId]),
];

export function withoutReferencesTo(stepId: string, step: Step): Step {
  const events = Object.entries(step.events).map(([trigger, actions]) => [
    trigger,
    actions.filter((action) => action.type !== 'move_to_step' || action.stepId !== stepId),
  ]);
  const pullFromStepId = step.pullFromStepId === stepId ? null : step.pullFromStepId;
  return { ...step, pullFromStepId, events: Object.fromEntries(events) };
}
