import type { Rollup } from './task';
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

/**
 * What a trigger does to a task in a step. A move that needs all subtasks completed gives way to a later one while
 * some are not. With no later one it is left to a person, so that the task is not stuck.
 */
export function fire(workflow: Steps, step: Step, trigger: Trigger, subtasks?: Rollup): Firing {
  const actions = (step.events[trigger] ?? []).filter((action) => takesEffect(trigger, action));
  const allCompleted = !subtasks || subtasks.completed === subtasks.total;
  const moves = actions.filter(isMove).flatMap((action) => {
    const target = targetOf(workflow, step, action);
    return target ? [{ action, target, isMet: allCompleted || !action.onlyIfAllCompleted }] : [];
  });
  const chosen = moves.find(({ isMet }) => isMet) ?? moves[0];
  return {
    move: chosen && { step: chosen.target, waitsForPerson: !chosen.isMet || waitsForPerson(chosen.action) },
    sessionActions: actions.filter((action) => !isMove(action)),
  };
}

/** A step on a task's way to `target` that an agent must not jump: it has an agent's work, or a move for a person. */
export function dutyAhead(workflow: Steps, task: { stepId: string; subtasks: Rollup }, target: Step) {
  const movesOf = (step: Step) =>
    triggers.flatMap((trigger) => fire(workflow, step, trigger, task.subtasks).move ?? []);
  const from = stepIndex(workflow, task.stepId);
  const own = workflow.steps[from];
  // This also covers a move backwards, which passes no step on its way.
  if (own && movesOf(own).some((move) => move.waitsForPerson && move.step.id === target.id)) return own;

  // Such as Review. The agent of a later step is told that what a person does there has been done.
  const isLeftByPerson = (step: Step) =>
    startsAgent(target) && !fire(workflow, step, 'on_enter').move && !fire(workflow, step, 'on_turn_complete').move;
  return workflow.steps
    .slice(from, stepIndex(workflow, target.id))
    .find(
      (step) =>
        movesOf(step).some((move) => move.waitsForPerson) ||
        (step !== own && (startsAgent(step) || isLeftByPerson(step))),
    );
}
