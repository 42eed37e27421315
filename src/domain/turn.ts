import { isBusy, type Task } from './task';

/** Why it has become a person's turn. */
export type TurnReason = 'permission' | 'question' | 'approval' | 'failed_check' | 'failed' | 'finished';

export interface PushMessage {
  reason: TurnReason | 'test';
  title: string;
  /** What was asked, or what went wrong. */
  detail: string;
  path: string;
  locale: string;
}

/** What a task has been doing since it was last at rest. */
export interface Spell {
  worked: boolean;
  checked: boolean;
  asking: boolean;
}

export const atRest: Spell = { worked: false, checked: false, asking: false };

function askedBy({ sessions, schedule, control }: Task): TurnReason | null {
  if (sessions.some(({ asking }) => asking) || schedule?.lastRun?.status === 'waiting_input') return 'question';
  return control === 'awaiting_approval' ? 'approval' : null;
}

function endOf({ worked, checked }: Spell, task: Task): TurnReason | null {
  const wasStopped = task.schedule ? task.schedule.lastRun?.status === 'cancelled' : task.execution === 'cancelled';
  if (task.proof.failed > 0 && (checked || (worked && !wasStopped))) return 'failed_check';
  // The task that it is a run of tells how the run ended.
  if (!worked || wasStopped || task.runOfId !== null) return null;
  return task.failure ? 'failed' : 'finished';
}

/** Follows a task from one state to the next. It gives a reason once: as a request opens, or as the work comes to rest. */
export function followTurn(before: Spell, task: Task): { spell: Spell; reason: TurnReason | null } {
  if (task.archived || task.state === 'cancelled') return { spell: atRest, reason: null };
  const asked = askedBy(task);
  const works =
    task.runsAttempt ||
    task.schedule?.lastRun?.status === 'running' ||
    task.sessions.some(({ state }) => state === 'running');
  const spell = {
    worked: before.worked || works,
    checked: before.checked || task.proof.runningCheckId !== null,
    asking: asked !== null,
  };
  const newlyAsked = before.asking ? null : asked;
  if (isBusy(task)) return { spell, reason: newlyAsked };
  return { spell: { ...atRest, asking: spell.asking }, reason: asked ? newlyAsked : endOf(spell, task) };
}
