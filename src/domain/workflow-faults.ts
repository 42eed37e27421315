import type { Step, WorkflowDraft } from './workflow';

/** Faults in English, for refusals and as that part of the English catalogue. */
export const faultText = {
  no_name: 'The workflow needs a name.',
  no_steps: 'The workflow needs at least one step.',
  no_step_name: 'The step needs a name.',
  move_to_nowhere: 'A move leads to a step that is not in the workflow.',
  feeder_missing: 'Its feeder is not in the workflow.',
  feeder_cycle: 'Its feeders form a cycle.',
  no_mode: 'The action that sets a mode names none.',
} as const;

export interface Fault {
  code: keyof typeof faultText;
  stepId?: string;
}

function feedsItself(byId: Map<string, Step>, step: Step) {
  let feeder: Step | undefined = step;
  for (let hops = 0; feeder && hops < byId.size; hops++) {
    feeder = byId.get(feeder.pullFromStepId ?? '');
    if (feeder === step) return true;
  }
  return false;
}

/** Why a draft cannot be stored, whether it comes from the editor, a file or a database. */
export function faultsOf({ name, steps }: Pick<WorkflowDraft, 'name' | 'steps'>): Fault[] {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const faults: Fault[] = [];
  if (!name.trim()) faults.push({ code: 'no_name' });
  if (steps.length === 0) faults.push({ code: 'no_steps' });
  for (const step of steps) {
    const actions = Object.values(step.events).flat();
    const found = (code: Fault['code']) => faults.push({ code, stepId: step.id });
    if (!step.name.trim()) found('no_step_name');
    if (actions.some((action) => action.type === 'move_to_step' && !byId.has(action.stepId))) found('move_to_nowhere');
    if (actions.some((action) => action.type === 'set_session_mode' && !action.mode.trim())) found('no_mode');
    if (step.pullFromStepId !== null && !byId.has(step.pullFromStepId)) found('feeder_missing');
    if (feedsItself(byId, step)) found('feeder_cycle');
  }
  return faults;
}
