import { type Need, type NeedKind, needGroups } from './inbox';
import { awaitsPick } from './race-summary';
import { isActive, type Task } from './task';
import { type StatusFacts, statusOf } from './task-status';
import { limitWaitOf } from './usage-limit';

export interface NeedFacts extends StatusFacts, Pick<Task, 'entrantOfId'> {
  proof: Pick<Task['proof'], 'checking' | 'checks' | 'findings'>;
  /** One of the tasks that it waits for was deleted, archived, cancelled or failed. */
  isStuck: boolean;
}

/** What a task needs of people now. Each need is one row of Needs you. */
export function needsOf(task: NeedFacts): Need[] {
  const mentioned = [...new Set(task.review.mentions.map(({ personId }) => personId))];
  const mentions: Need[] = mentioned.length > 0 ? [{ kind: 'mention', personIds: mentioned }] : [];
  // Archiving a task settles its work, but not what was said to someone who has not read it.
  if (task.archived) return mentions;
  const reviewers = isActive(task.state) ? task.review.requests.map(({ reviewerId }) => reviewerId) : [];
  // What becomes of an entrant is its race's to report.
  const leading = task.entrantOfId ? null : leadingNeedOf(task);
  // Whoever was asked for a review has it now, so the task is not listed for its assignee as well.
  const isHandedOver = reviewers.length > 0 && leading !== null && needGroups[leading] === 'reviews';

  const needs = questionsOf(task).map((kind): Need => ({ kind }));
  if (leading && !isHandedOver) needs.push({ kind: leading });
  if (reviewers.length > 0) needs.push({ kind: 'review_request', personIds: reviewers });
  return [...needs, ...mentions];
}

function questionsOf({ sessions, schedule, control }: NeedFacts) {
  const kinds: NeedKind[] = [];
  if (sessions.some(({ asking }) => asking)) kinds.push('question');
  if (schedule?.lastRun?.status === 'waiting_input') kinds.push('run_question');
  if (control === 'awaiting_approval') kinds.push('attempt_approval');
  return kinds;
}

/** The first thing to settle before a task at rest can go on. While it works or asks, the rest may yet be mended. */
function leadingNeedOf(task: NeedFacts): NeedKind | null {
  const status = statusOf(task);
  switch (status) {
    case 'observed':
    case 'needs_answer':
    case 'working':
    case 'done':
    case 'cancelled':
      return null;
    case 'waiting_for_limit':
      return limitWaitOf(task)?.wait.status === 'offered' ? 'limit' : null;
    case 'failed':
      return isFailureListed(task) ? 'failure' : null;
    case 'blocked':
      return 'blocker';
  }
  if (awaitsPick(task)) return 'race';
  if (task.proof.findings > 0) return 'finding';
  if (status === 'changes_requested') return 'changes_requested';
  if (task.pendingMove) return 'held_move';
  if (status === 'waiting_for_tasks' && task.isStuck) return 'stuck';
  // Nobody wants to review every night's run.
  return status === 'ready_for_review' && task.runOfId === null ? 'review' : null;
}

/** A run's failure is listed under its repeating task. A task that a person marked as failed needs nothing more. */
const isFailureListed = ({ state, failure, runOfId }: NeedFacts) =>
  runOfId === null && (isActive(state) || failure?.of === 'run');
