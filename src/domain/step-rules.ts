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

/** An imported move's unknown key may be a condition that we cannot check, so such a move also waits for a person. */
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

interface Firing {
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

/**
 * The first step on a task's way to `target` that an agent must not skip: one that starts an agent or waits for a
 * person.
 */
export function unskippableStep(workflow: Steps, task: { stepId: string; subtasks: Rollup }, target: Step) {
  const movesOf = (step: Step) =>
    triggers.flatMap((trigger) => fire(workflow, step, trigger, task.subtasks).move ?? []);
  const from = stepIndex(workflow, task.stepId);
  const current = workflow.steps[from];
  // This also covers a move backwards, which passes no step on its way.
  if (current && movesOf(current).some((move) => move.waitsForPerson && move.step.id === target.id)) return current;

  // A step, such as Review, that only a person moves a task out of. The target's agent would assume that the person had
  // done their part.
  const isLeftByPerson = (step: Step) =>
    startsAgent(target) && !fire(workflow, step, 'on_enter').move && !fire(workflow, step, 'on_turn_complete').move;
  return workflow.steps
    .slice(from, stepIndex(workflow, target.id))
    .find(
      (step) =>
        movesOf(step).some((move) => move.waitsForPerson) ||
        (step !== current && (startsAgent(step) || isLeftByPerson(step))),
    );
}
