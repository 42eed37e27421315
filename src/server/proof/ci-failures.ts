import { and, eq } from 'drizzle-orm';
import { holdsTree } from '@/domain/assessment';
import { type Evidence, ofKind } from '@/domain/evidence';
import { type ForgeResult, standingForgeResults } from '@/domain/forge-results';
import { quoteUntrusted } from '@/domain/quoted-text';
import type { Db } from '../db/database';
import { sentCiFailures } from '../db/schema/feedback';
import { pullRequests } from '../db/schema/pull-requests';
import { readOutput } from '../evidence/evidence';
import type { Tx } from '../live/event-log';
import type { TaskRow } from '../tasks/task-row';

const LOG_CHARACTERS = 8000;
/** Many jobs share this, so that one message holds them all. */
const ALL_LOGS_CHARACTERS = 24_000;

/**
 * The jobs that failed on the last commit of the task's open pull requests, and that its agent has not been sent.
 * They count even if the files have changed since, as the agent changed those without knowing of the failure.
 */
export async function unsentCiFailures(db: Db, task: TaskRow, evidence: Evidence[]) {
  const resolved = new Set(ofKind(evidence, 'resolution').map(({ findingId }) => findingId));
  const failures = standingForgeResults(evidence).filter(({ id, status }) => status !== 'passed' && !resolved.has(id));
  if (failures.length === 0) return [];
  const open = await db
    .select({ headCommit: pullRequests.headCommit })
    .from(pullRequests)
    .where(and(eq(pullRequests.taskId, task.id), eq(pullRequests.state, 'open'), eq(pullRequests.isOurs, true)));
  const sent = await db.select().from(sentCiFailures).where(eq(sentCiFailures.taskId, task.id));
  return failures.filter(
    ({ commit, name }) =>
      open.some(({ headCommit }) => headCommit === commit) &&
      !sent.some((earlier) => earlier.commit === commit && earlier.name === name),
  );
}

export async function markCiFailuresSent(tx: Tx, { id: taskId, projectId }: TaskRow, failures: ForgeResult[]) {
  if (failures.length === 0) return;
  const rows = failures.map(({ commit, name }) => ({ projectId, taskId, commit, name }));
  await tx.db.insert(sentCiFailures).values(rows).onConflictDoNothing();
}

/** Whoever can push chooses a job's name and what it prints, so both stand inside the quotation. */
export async function describeCiFailure(db: Db, task: TaskRow, failure: ForgeResult, failuresInAll: number) {
  const { id, name, commit, tree, status } = failure;
  const room = Math.min(LOG_CHARACTERS, Math.ceil(ALL_LOGS_CHARACTERS / failuresInAll));
  const log = (await readOutput(db, task, id)).slice(-room);
  const isCurrent = holdsTree(task.tree, tree);
  return [
    `A CI job ${status === 'failed' ? 'failed' : 'could not finish'} on commit ${commit.slice(0, 7)} of the pull request.`,
    ...(isCurrent ? [] : ['Your files differ from that commit, so first see whether the cause is still there.']),
    quoteUntrusted('the job’s log', `Job: ${name}\n${log}`),
  ].join('\n');
}
