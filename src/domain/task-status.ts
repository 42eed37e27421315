import { awaitsPick } from './race-summary';
import { isAgentBusy, isLive, pickSession } from './session';
import type { SessionSummary, Task } from './task';
import { currentDecision } from './task-review';

/** In the order in which a list offers them: what needs a person, what goes on by itself, and what is over. */
export const taskStatuses = [
  'needs_answer',
  'failed',
  'blocked',
  'ready_for_review',
  'changes_requested',
  'approved',
  'stopped',
  'working',
  'waiting_for_limit',
  'waiting_for_tasks',
  'queued',
  'scheduled',
  'paused',
  'following',
  'todo',
  'no_more_runs',
  'done',
  'cancelled',
  'observed',
  'archived',
] as const;
export type TaskStatus = (typeof taskStatuses)[number];

export interface StatusFacts
  extends Pick<
    Task,
    | 'state'
    | 'archived'
    | 'observed'
    | 'awaitsDependencies'
    | 'awaitsSlot'
    | 'pendingMove'
    | 'blocker'
    | 'execution'
    | 'control'
    | 'runsAttempt'
    | 'failure'
    | 'review'
    | 'schedule'
    | 'runOfId'
    | 'race'
    | 'provesPull'
  > {
  proof: Pick<Task['proof'], 'checking' | 'checks'>;
  sessions: Pick<SessionSummary, 'state' | 'primary' | 'seat' | 'asking' | 'limitWait'>[];
}

/** The one thing most worth knowing about a task. How well it is proven is the verdict's to say. */
export function statusOf(task: StatusFacts): TaskStatus {
  const { state, sessions } = task;
  if (task.archived) return 'archived';
  if (task.observed) return 'observed';
  if (isAsking(task)) return 'needs_answer';
  if (hasOpenRun(task)) return 'working';
  if (state === 'completed') return 'done';
  if (state === 'failed' || state === 'cancelled') return state;
  if (isWorking(task)) return 'working';
  if (sessions.some(({ limitWait }) => limitWait)) return 'waiting_for_limit';
  if (task.failure) return 'failed';
  if (task.blocker !== null) return 'blocked';
  if (task.pendingMove || awaitsPick(task)) return statusInReview(task);
  if (task.awaitsDependencies) return 'waiting_for_tasks';
  if (task.awaitsSlot) return 'queued';
  if (task.provesPull) return 'following';
  return statusBetweenRuns(task) ?? statusAfterTurn(task);
}

const isAsking = ({ sessions, schedule, control, race }: StatusFacts) =>
  race?.isAsking ||
  sessions.some(({ asking }) => asking) ||
  schedule?.lastRun?.status === 'waiting_input' ||
  control === 'awaiting_approval';

const hasOpenRun = ({ sessions, schedule }: StatusFacts) =>
  schedule?.lastRun?.status === 'running' || sessions.some(({ seat }) => seat?.isOpen);

const isWorking = ({ sessions, runsAttempt, pendingMove, proof, race }: StatusFacts) =>
  race?.isBusy ||
  sessions.some(({ state }) => isAgentBusy(state)) ||
  runsAttempt ||
  pendingMove?.reason === 'checks' ||
  (proof.checking === 'tree' && proof.checks > 0);

/** Scheduled work between runs is nobody's turn, unless a person has taken up one of its chats. */
function statusBetweenRuns({ schedule, runOfId, sessions }: StatusFacts): TaskStatus | null {
  if (sessions.some(({ state }) => isLive(state))) return null;
  if (!schedule) return runOfId && sessions.length > 0 ? 'no_more_runs' : null;
  if (schedule.nextRunAt) return 'scheduled';
  return schedule.status === 'paused' ? 'paused' : 'no_more_runs';
}

function statusAfterTurn(task: StatusFacts): TaskStatus {
  const { state, execution, sessions } = task;
  if (pickSession(sessions)?.state === 'failed') return 'failed';
  // A task that was moved back before its start step is to do again, whatever has been done in it.
  if (state === 'todo' || execution === null) return 'todo';
  if (execution === 'queued') return 'queued';
  if (execution === 'lost') return 'failed';
  return execution === 'cancelled' ? 'stopped' : statusInReview(task);
}

function statusInReview({ review, pendingMove }: StatusFacts): TaskStatus {
  // What someone decided no longer stands once they are asked again.
  const isAskedAgain = (id: string) => review.requests.some(({ reviewerId }) => reviewerId === id);
  const decisions = review.decisions.filter(({ reviewerId }) => !isAskedAgain(reviewerId));
  const decision = currentDecision({ ...review, decisions });
  // The gate did not take the author's own approval.
  if (decision === 'approved' && pendingMove?.reason === 'review') return 'ready_for_review';
  return decision ?? 'ready_for_review';
}
