import {
  type Action,
  actionsOf,
  type MoveAction,
  moveTypes,
  type SessionAction,
  type Step,
  type Steps,
  startsAgent,
  stepIndex,
  type Trigger,
  triggers,
} from './workflow';

export const isMove = (action: Action): action is MoveAction => moveTypes.some((type) => type === action.type);

export const takesEffect = (trigger: Trigger, action: Action): action is MoveAction | SessionAction =>
  actionsOf[trigger].some((type) => type === action.type);

/** A key that we do not know may be a guard, such as a quorum, so it is never taken to be met. */
export const waitsForPerson = (move: MoveAction) =>
  move.requiresApproval === true || Object.keys({ ...move.kept, ...move.keptConfig }).length > 0;

/** The other step that a move leads to, if there is one. */
export function targetOf(workflow: Steps, from: Step, move: MoveAction) {
  const { steps } = workflow;
  const target =
    move.type === 'move_to_step'
      ? steps.find(({ id }) => id === move.stepId)
      : steps[stepIndex(workflow, from.id) + (move.type === 'move_to_next' ? 1 : -1)];
  return target?.id === from.id ? undefined : target;
}

export interface Firing {
  /** The first move that leads somewhere. */
  move: { step: Step; waitsForPerson: boolean } | undefined;
  sessionActions: SessionAction[];
}

/** What a trigger does to a task in a step. */
export function fire(workflow: Steps, step: Step, trigger: Trigger): Firing {
  const actions = (step.events[trigger] ?? []).filter((action) => takesEffect(trigger, action));
  const [move] = actions.filter(isMove).flatMap((action) => {
    const target = targetOf(workflow, step, action);
    return target ? [{ step: target, waitsForPerson: waitsForPerson(action) }] : [];
  });
  return { move, sessionActions: actions.filter((action) => !isMove(action)) };
}

/** A step on the way to the last one that an agent must not jump: it has an agent's work, or a move for a person to approve. */
export function dutyAhead(workflow: Steps, stepId: string) {
  const isGuarded = (step: Step) => triggers.some((trigger) => fire(workflow, step, trigger).move?.waitsForPerson);
  return workflow.steps
    .slice(stepIndex(workflow, stepId), -1)
    .find((step) => isGuarded(step) || (step.id !== stepId && startsAgent(step)));
}
