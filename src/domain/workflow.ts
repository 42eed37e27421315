export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** Keys of an imported file that mean nothing here. They are written back on export. */
export type Kept = Record<string, Json>;

export const triggers = ['on_enter', 'on_turn_start', 'on_turn_complete', 'on_exit', 'on_children_completed'] as const;
export type Trigger = (typeof triggers)[number];

export const moveTypes = ['move_to_next', 'move_to_previous', 'move_to_step'] as const;
const modeTypes = ['enable_plan_mode', 'disable_plan_mode', 'set_session_mode'] as const;

interface KeptInAction {
  kept?: Kept;
  /** Unknown keys of the action's `config`. */
  keptConfig?: Kept;
}

interface MoveGuards {
  requiresApproval?: boolean;
  /** Every unarchived subtask must be completed, and not merely ended. */
  onlyIfAllCompleted?: boolean;
}

export type MoveAction = KeptInAction &
  MoveGuards &
  ({ type: 'move_to_next' | 'move_to_previous' } | { type: 'move_to_step'; stepId: string });

export type SessionAction = KeptInAction &
  (
    | { type: 'auto_start_agent' | 'enable_plan_mode' | 'disable_plan_mode' | 'reset_agent_context' }
    | { type: 'set_session_mode'; mode: string }
  );

export type Action = MoveAction | SessionAction | (KeptInAction & { type: 'unknown'; name: string });
export type ActionType = (MoveAction | SessionAction)['type'];

/** What each trigger can do. Any other action stays in its list, and does nothing. */
export const actionsOf: Record<Trigger, readonly ActionType[]> = {
  on_enter: ['auto_start_agent', 'reset_agent_context', ...modeTypes, ...moveTypes],
  on_turn_start: [...moveTypes, 'reset_agent_context', ...modeTypes],
  on_turn_complete: [...moveTypes, 'reset_agent_context', ...modeTypes],
  on_exit: ['reset_agent_context', ...modeTypes],
  on_children_completed: [...moveTypes, 'auto_start_agent', 'reset_agent_context', ...modeTypes],
};

/** The agent that a workflow asks for, by name. `step-profile.ts` matches it to one of the project's agents. */
export interface RequestedProfile {
  agentName: string;
  model: string;
  mode: string;
  kept?: Kept;
}

export interface Step {
  id: string;
  name: string;
  color: string;
  prompt: string;
  profile: RequestedProfile | null;
  isStart: boolean;
  allowManualMove: boolean;
  showInCommandPanel: boolean;
  /** 0 is never. */
  autoArchiveAfterHours: number;
  requiresSignal: boolean;
  stopCompletesTurn: boolean;
  /** 0 is no limit. */
  wipLimit: number;
  /** The "feeder": the step that a free slot takes a task from, once this step's own queue is empty. */
  pullFromStepId: string | null;
  completeTaskOnEnter: boolean;
  /** By trigger. One that we do not know is kept, and never fires. */
  events: Record<string, Action[]>;
  kept: Kept;
}

/** A workflow before it is stored. Its steps' ids need only tell them apart. */
export interface WorkflowDraft {
  name: string;
  description: string;
  prompt: string;
  profile: RequestedProfile | null;
  kept: Kept;
  /** In order. */
  steps: Step[];
}

export interface Workflow extends WorkflowDraft {
  id: string;
  /** Grows with every save. */
  revision: number;
  /** Set for a workflow that a repository's file defines, which makes it read-only here. */
  synced: { sourceId: string; file: string } | null;
}

export type Steps = Pick<WorkflowDraft, 'steps'>;

export const blankStep: Omit<Step, 'id' | 'name'> = {
  color: '',
  prompt: '',
  profile: null,
  isStart: false,
  allowManualMove: false,
  showInCommandPanel: false,
  autoArchiveAfterHours: 0,
  requiresSignal: false,
  stopCompletesTurn: false,
  wipLimit: 0,
  pullFromStepId: null,
  completeTaskOnEnter: false,
  events: {},
  kept: {},
};

export const stepIndex = ({ steps }: Steps, stepId: string) => steps.findIndex((step) => step.id === stepId);

export const startIndex = ({ steps }: Steps) =>
  Math.max(
    0,
    steps.findLastIndex((step) => step.isStart),
  );

/** `completeTaskOnEnter` counts only on the last step. A step's name, such as "Done", has no effect. */
export const completesTask = ({ steps }: Steps, step: Step) => step.completeTaskOnEnter && steps.at(-1)?.id === step.id;

export const completingStep = (workflow: Steps) => workflow.steps.find((step) => completesTask(workflow, step));

export const startsAgent = (step: Step) =>
  step.events.on_enter?.some((action) => action.type === 'auto_start_agent') ?? false;

/** The steps whose free slots are filled from this one. A step without a limit has no slots. */
export const stepsFedBy = ({ steps }: Steps, stepId: string) =>
  steps.filter(({ pullFromStepId, wipLimit }) => pullFromStepId === stepId && wipLimit > 0);

/** Whether the UI offers a move; the server does not enforce this. A card can always go one step on or back. */
export const offersMove = (workflow: Steps, fromId: string, step: Step) =>
  step.allowManualMove || Math.abs(stepIndex(workflow, step.id) - stepIndex(workflow, fromId)) <= 1;
