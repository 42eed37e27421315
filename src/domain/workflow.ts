export type MoveAction = { type: 'move_to_next' } | { type: 'move_to_previous' };
export type StepAction = MoveAction | { type: 'auto_start_agent' };
export type Trigger = 'on_enter' | 'on_turn_start' | 'on_turn_complete';

export interface StepDefinition {
  name: string;
  isStart: boolean;
  completeTaskOnEnter: boolean;
  events: Partial<Record<Trigger, StepAction[]>>;
}

export interface Step extends StepDefinition {
  id: string;
}

export interface Workflow {
  id: string;
  name: string;
  /** In committed order. */
  steps: Step[];
}

export const standardWorkflow: { name: string; steps: StepDefinition[] } = {
  name: 'Standard',
  steps: [
    { name: 'Backlog', isStart: false, completeTaskOnEnter: false, events: {} },
    {
      name: 'In progress',
      isStart: true,
      completeTaskOnEnter: false,
      events: { on_enter: [{ type: 'auto_start_agent' }], on_turn_complete: [{ type: 'move_to_next' }] },
    },
    {
      name: 'Review',
      isStart: false,
      completeTaskOnEnter: false,
      events: { on_turn_start: [{ type: 'move_to_previous' }] },
    },
    { name: 'Done', isStart: false, completeTaskOnEnter: true, events: {} },
  ],
};

export const stepIndex = (workflow: Workflow, stepId: string) => workflow.steps.findIndex((step) => step.id === stepId);

export const startIndex = (workflow: Workflow) =>
  Math.max(
    0,
    workflow.steps.findLastIndex((step) => step.isStart),
  );

/** The flag is dormant on any step but the last. Names mean nothing. */
export const completesTask = (workflow: Workflow, step: Step) =>
  step.completeTaskOnEnter && workflow.steps.at(-1)?.id === step.id;

export const startsAgent = (step: Step) =>
  step.events.on_enter?.some((action) => action.type === 'auto_start_agent') ?? false;

/** Where a trigger sends a task: its first move that leads to a step. */
export function triggeredMove(workflow: Workflow, stepId: string, trigger: Trigger): Step | undefined {
  const index = stepIndex(workflow, stepId);
  const offsets = { move_to_next: 1, move_to_previous: -1 };
  return (workflow.steps[index]?.events[trigger] ?? [])
    .map((action) => (action.type === 'auto_start_agent' ? undefined : workflow.steps[index + offsets[action.type]]))
    .find((step) => step !== undefined);
}
