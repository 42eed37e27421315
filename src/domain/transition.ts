import type { Mover } from './access';
import { codeWord } from './code-words';
import { AppError } from './error';
import type { GateAnswer } from './gate';
import { phrase } from './phrase';
import { type HoldReason, isActive, isWaiting, type TaskPosition } from './task';
import { completesTask, type Step, type Steps, startIndex, stepIndex } from './workflow';

export type Intent =
  | { type: 'move'; step: Step }
  /** The task was waiting in this step for a slot or for its dependencies, and may now enter it. */
  | { type: 'admit'; step: Step }
  /** A rule's move that is left for a person to make. */
  | { type: 'propose'; step: Step; reason: HoldReason }
  /** Work goes on, so the move that was pending is off, and a blocker is lifted. */
  | { type: 'carry_on' }
  /** The task has returned to a step that filled up meanwhile, and must wait for a slot. */
  | { type: 'queue' }
  | { type: 'block'; blocker: string }
  | { type: 'cancel' | 'fail' | 'reopen' };

export interface Cause {
  by: Mover;
  /** `message`: the move comes before a person's message, which stands in for the step's prompt. */
  occasion?: 'creation' | 'message' | 'step_dropped';
  /** A person's reason to complete the task although the gate refuses. */
  override?: string;
  /** The task's files have just been read, and its due checks run, for this very move. */
  isFresh?: boolean;
  /** Skip the step's entry actions, and ignore its limit on tasks. */
  idle?: boolean;
  /** What the agent that asked for the move says to the next one. It follows the step's prompt. */
  handoff?: string;
}

/** A move that an agent asked for during its turn. It is made when the turn ends. */
export interface RequestedMove {
  stepId: string;
  cause: Pick<Cause, 'by' | 'handoff'>;
}

/** What only the database knows about a move. */
export interface Facts {
  hasRoom: boolean;
  /** It counts only if the step completes the task. */
  gateAnswer: GateAnswer;
}

export interface Decision {
  position: TaskPosition;
  /** The step's entry actions are due. */
  enters: boolean;
  /** Set when this very change completes the task. */
  completion: Extract<GateAnswer, { passes: true }> | null;
}

const decision = (position: TaskPosition, enters = false): Decision => ({ position, enters, completion: null });

const activeStateOf = (workflow: Steps, { stepId, awaitsDependencies }: TaskPosition) =>
  awaitsDependencies || stepIndex(workflow, stepId) < startIndex(workflow) ? 'todo' : 'in_progress';

const active = (workflow: Steps, position: TaskPosition): TaskPosition => ({
  ...position,
  state: activeStateOf(workflow, position),
  pendingMove: null,
  blocker: null,
});

/** A reopened task can stand in the completing step; moving it there again is its way to completion. */
export const movesTask = (workflow: Steps, from: TaskPosition, step: Step) =>
  from.stepId !== step.id || (completesTask(workflow, step) && isActive(from.state) && !from.awaitsSlot);

/** What an intent does to a task, or null if nothing. */
export function decideTransition(workflow: Steps, from: TaskPosition, intent: Intent, facts: Facts): Decision | null {
  switch (intent.type) {
    case 'move':
      return movesTask(workflow, from, intent.step) ? arrive(workflow, from, intent.step, facts) : null;
    case 'admit':
      return isActive(from.state) ? arrive(workflow, from, intent.step, facts) : null;
    case 'propose':
      if (!isActive(from.state)) return null;
      return decision({ ...active(workflow, from), pendingMove: { stepId: intent.step.id, reason: intent.reason } });
    case 'carry_on':
      return from.pendingMove || from.blocker !== null ? decision(active(workflow, from)) : null;
    case 'block': {
      const pendingMove = from.pendingMove?.reason === 'checks' ? null : from.pendingMove;
      return isActive(from.state)
        ? decision({ ...from, state: 'blocked', pendingMove, blocker: intent.blocker })
        : null;
    }
    case 'queue':
      return decision(active(workflow, { ...from, awaitsSlot: true }));
    case 'reopen':
      if (from.state === 'completed') {
        throw new AppError('precondition', phrase`A completed task reopens when you move it to another step.`);
      }
      return isActive(from.state) ? null : decision(active(workflow, from));
    default:
      return close(from, intent.type === 'cancel' ? 'cancelled' : 'failed');
  }
}

function close(from: TaskPosition, state: 'cancelled' | 'failed') {
  if (from.state === state) return null;
  if (!isActive(from.state))
    throw new AppError('precondition', phrase`The task is already ${codeWord(from.state)}. Reopen it first.`);
  return decision({ ...from, state, pendingMove: null, blocker: null });
}

function arrive(workflow: Steps, from: TaskPosition, step: Step, { hasRoom, gateAnswer }: Facts): Decision {
  const moved: TaskPosition = { ...from, stepId: step.id, awaitsSlot: false, pendingMove: null, blocker: null };
  if (from.state === 'failed' || from.state === 'cancelled') return decision(moved);
  if (!completesTask(workflow, step)) {
    const position = active(workflow, { ...moved, awaitsSlot: !hasRoom && !from.awaitsDependencies });
    return decision(position, !isWaiting(position));
  }
  if (from.state === 'completed') return decision(moved);
  if (!gateAnswer.passes) {
    const { reason } = gateAnswer;
    // A task whose own step is being deleted cannot stay there, so it waits for the gate in the completing step.
    const waitsThere = from.stepId === step.id || stepIndex(workflow, from.stepId) < 0;
    const stay = active(workflow, waitsThere ? moved : from);
    return decision({
      ...stay,
      state: reason === 'checks' ? stay.state : 'blocked',
      pendingMove: { stepId: step.id, reason },
    });
  }
  if (!hasRoom) return decision(active(workflow, { ...moved, awaitsSlot: !from.awaitsDependencies }));
  return { position: { ...moved, state: 'completed' }, enters: !from.awaitsDependencies, completion: gateAnswer };
}
