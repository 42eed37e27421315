import { isDeepStrictEqual } from 'node:util';
import { newId } from '@/common/id';
import type { Person } from '@/domain/access';
import { codeWord } from '@/domain/code-words';
import { AppError } from '@/domain/error';
import { type Phrase, phrase } from '@/domain/phrase';
import { canBeRetried, type NodeDefinition, repeats } from '@/domain/run';
import type { RetryRunInput } from '@/domain/run-input';
import { isActive } from '@/domain/task';
import { nodes, runs } from '../db/schema/runs';
import { refuseArchived } from '../tasks/task-row';
import { hasExpired } from './coordination';
import { addWorkTask } from './fire-slot';
import { reopenForRun } from './reopen-task';
import { findOpenRun, findRetryId, type LockedRun, type NodeRow, updateRun } from './run-row';
import { hasSlotsLeft, summarise } from './schedule-row';

type From = RetryRunInput['from'];

const refuse = (message: Phrase) => new AppError('precondition', message);

/**
 * Starts a new run in place of one that went wrong, with the schedule's present plan, and returns its id. A run has at
 * most one retry, so asking again returns the same one, and starts nothing.
 */
export async function retryRun(locked: LockedRun, person: Person, from: From, root: string) {
  const { tx, task, run, schedule } = locked;
  const earlierId = await findRetryId(tx.db, run.id);
  if (earlierId) return earlierId;
  if (!canBeRetried(run)) throw refuse(phrase`The run is ${codeWord(run.status)}, so there is nothing to retry.`);
  refuseArchived(task);
  if (hasExpired(locked)) throw refuse(phrase`The task has expired. Edit its expiry, then retry.`);
  if (await findOpenRun(tx.db, task.id))
    throw new AppError('conflict', phrase`Another run of this task is under way. Retry once it has ended.`);

  const workTaskId = await prepareWorkTask(locked, person, from, root);
  if (run.needsReconciling) {
    const reconciliation = { note: 'Retried.', by: person.name, at: tx.now.toISOString() };
    await updateRun(locked, { needsReconciling: false, reconciliation });
  }
  const { projectId } = run;
  const runId = newId('run');
  const kept = schedule.plan.nodes.map(({ id }) => (from === 'failed' ? keptDelivery(locked, id) : undefined));
  await tx.db.insert(runs).values({
    id: runId,
    projectId,
    taskId: task.id,
    workTaskId,
    retryOfId: run.id,
    // It stands in for the same slot, but a task's runs must differ in their time.
    scheduledAt: new Date(run.scheduledAt.getTime() + 1),
    status: 'running',
    hasWarnings: kept.some((node) => node !== undefined && node.warnings.length > 0),
  });
  await tx.db
    .insert(nodes)
    .values(kept.map((node, position) => ({ projectId, runId, position, ...(node ? carryOver(node) : pending) })));
  await summarise(locked, { id: runId, status: 'running' });
  tx.raise('run_due', { runId });
  return runId;
}

/** A repeating task that starts over gets a new worktree. Any other retry goes on in the files that the run left. */
async function prepareWorkTask(locked: LockedRun, person: Person, from: From, root: string) {
  const { tx, task, run, schedule } = locked;
  const isRepeating = repeats(schedule.schedule);
  if (isRepeating && !isActive(task.state))
    throw refuse(phrase`The task is ${codeWord(task.state)}. Copy it to run it again.`);
  if (isRepeating && from === 'start') return addWorkTask(locked, root, run.scheduledAt);

  const workTask = from === 'start' ? task : locked.workTask;
  if (!workTask || workTask.archived)
    throw refuse(phrase`This run’s files were archived or deleted. Retry the whole run instead.`);
  // The end of the retry would end the task, and with it the slots to come.
  if (workTask === task && hasSlotsLeft(schedule))
    throw refuse(phrase`The task has been given a new time since this run. Its next run takes the place of a retry.`);
  await reopenForRun(tx, workTask, person);
  return workTask.id;
}

const workOf = ({ prompt, executorId, checks, dependsOn }: NodeDefinition) => ({
  prompt,
  executorId,
  checks,
  dependsOn: dependsOn.toSorted(),
});

/** The ended run's node, if its delivery still stands: neither it nor anything before it has to be done again. */
function keptDelivery(
  locked: LockedRun,
  id: string,
  known = new Map<string, NodeRow | undefined>(),
): NodeRow | undefined {
  if (known.has(id)) return known.get(id);
  const planned = locked.schedule.plan.nodes.find((definition) => definition.id === id);
  const node = locked.nodes.find(({ definition }) => definition.id === id);
  // In a run that succeeded, the warnings are all that there is to retry.
  const stands =
    planned !== undefined &&
    node?.status === 'succeeded' &&
    (locked.run.status !== 'succeeded' || node.warnings.length === 0) &&
    isDeepStrictEqual(workOf(planned), workOf(node.definition)) &&
    planned.dependsOn.every((parent) => keptDelivery(locked, parent, known) !== undefined);
  known.set(id, stands ? node : undefined);
  return known.get(id);
}

const pending = { status: 'pending' } as const;

function carryOver({ status, sessionId, turns, result, resultFile, reason, unreviewed, warnings }: NodeRow) {
  return { status, sessionId, turns, result, resultFile, reason, unreviewed, warnings, carriedOver: true };
}
