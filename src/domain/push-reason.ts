import { awaitsPick } from './race-summary';
import { isBusy, type Task } from './task';
import type { ReviewDecision } from './task-review';

/** Why a task now waits for a person. */
export type TaskReason = 'permission' | 'question' | 'approval' | 'failed_check' | 'failed' | 'blocked' | 'finished';

/** What one person has to tell another. */
export type PersonReason = 'mention' | 'review_request' | ReviewDecision;

export interface PushMessage {
  reason: TaskReason | PersonReason | 'test';
  title: string;
  /** What was asked, or what went wrong. */
  detail: string;
  path: string;
  locale: string;
}

/** What a task has been doing since it was last at rest. */
export interface WorkProgress {
  worked: boolean;
  checked: boolean;
  /** The chat that was last seen at work. A run's many chats are not told apart. */
  workerId: string | null;
  /** The sessions with an open request, and `run` or `approval` while those wait. */
  askers: string[];
}

export const noProgress: WorkProgress = { worked: false, checked: false, workerId: null, askers: [] };

const askersOf = ({ sessions, schedule, control }: Task) => [
  ...sessions.filter(({ asking }) => asking).map(({ id }) => id),
  ...(schedule?.lastRun?.status === 'waiting_input' ? ['run'] : []),
  ...(control === 'awaiting_approval' ? ['approval'] : []),
];

const reasonOfAsker = (asker: string): TaskReason => (asker === 'approval' ? 'approval' : 'question');

const isWorking = ({ runsAttempt, schedule, sessions, race }: Task) =>
  runsAttempt ||
  race?.isBusy === true ||
  schedule?.lastRun?.status === 'running' ||
  sessions.some(({ state }) => state === 'running');

const continuesByItself = ({ sessions }: Task) => sessions.some(({ limitWait }) => limitWait?.continuesAt);

const workerOf = ({ schedule, runOfId, sessions }: Task) =>
  schedule || runOfId ? undefined : sessions.findLast(({ state }) => state === 'running');

function reasonAfterWork({ worked, checked, workerId, askers }: WorkProgress, task: Task): TaskReason | null {
  const wasStopped = task.schedule ? task.schedule.lastRun?.status === 'cancelled' : task.execution === 'cancelled';
  if (worked ? wasStopped : !checked) return null;
  // A race reports once, at its end, for all its entrants.
  if (task.entrantOfId || task.race?.isAsking) return null;
  if (task.proof.failed > 0) return 'failed_check';
  if (continuesByItself(task)) return null;
  // For one run of a repeating task, the repeating task itself reports how the run ended.
  if (!worked || task.runOfId !== null) return null;
  if (task.failure) return 'failed';
  if (task.blocker !== null) return 'blocked';
  const isAnotherChat = (asker: string) =>
    workerId !== null && asker !== workerId && task.sessions.some(({ id }) => id === asker);
  return askers.every(isAnotherChat) ? 'finished' : null;
}

/**
 * Call this with each new state of a task. It gives a reason to notify a person only once: when a request opens, or
 * when the work stops.
 */
export function followWork(before: WorkProgress, task: Task): { progress: WorkProgress; reason: TaskReason | null } {
  if (task.archived || task.state === 'cancelled') return { progress: noProgress, reason: null };
  const askers = askersOf(task);
  const progress = {
    worked: before.worked || isWorking(task),
    checked: before.checked || task.proof.runningCheckId !== null,
    workerId: workerOf(task)?.id ?? before.workerId,
    askers,
  };
  const newAsker = askers.find((asker) => !before.askers.includes(asker));
  const asked = newAsker === undefined ? null : reasonOfAsker(newAsker);
  if (isBusy(task)) return { progress, reason: asked };
  return { progress: { ...noProgress, askers }, reason: asked ?? reasonAfterWork(progress, task) };
}

/** What a task waits for a person to do, judged from its current state alone. It is for telling a new assignee. */
export function waitingReason(task: Task): TaskReason | null {
  if (task.archived || task.state === 'cancelled') return null;
  const [asker] = askersOf(task);
  if (asker !== undefined) return reasonOfAsker(asker);
  if (isBusy(task) || continuesByItself(task) || task.state === 'completed') return null;
  if (task.proof.failed > 0) return 'failed_check';
  if (task.failure) return 'failed';
  if (task.blocker !== null) return 'blocked';
  return task.sessions.length > 0 || awaitsPick(task) ? 'finished' : null;
}
