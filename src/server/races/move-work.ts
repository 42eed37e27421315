import { and, eq, sql } from 'drizzle-orm';
import { publishComments } from '../comments/thread-rows';
import { commentThreads } from '../db/schema/comments';
import { contractAttempts } from '../db/schema/control';
import { sentCiFailures } from '../db/schema/feedback';
import { checkedTurns, evidence } from '../db/schema/proof';
import { pullRequests } from '../db/schema/pull-requests';
import { files, launches } from '../db/schema/sessions';
import { taskPlans } from '../db/schema/tasks';
import { observedSessions } from '../db/schema/usage';
import type { Tx } from '../live/event-log';
import { listSessions, updateSession } from '../sessions/chat';
import { releaseRuntime } from '../sessions/turns';
import { type TaskRow, updateReview, updateTask } from '../tasks/task-row';

/** The rows that are about a piece of work, and not about the task that holds it. */
const ROWS_OF_WORK = [
  launches,
  evidence,
  checkedTurns,
  contractAttempts,
  pullRequests,
  sentCiFailures,
  observedSessions,
];

const workOf = (task: TaskRow) => ({
  workspaceId: task.workspaceId,
  primarySessionId: task.primarySessionId,
  tree: task.tree,
  proof: task.proof,
  failure: task.failure,
  idleTurns: task.idleTurns,
  fixesSent: task.fixesSent,
  fixTree: task.fixTree,
});

async function movePlan({ db }: Tx, from: TaskRow, to: TaskRow) {
  if ((await db.$count(taskPlans, eq(taskPlans.taskId, from.id))) === 0) return;
  await db.delete(taskPlans).where(eq(taskPlans.taskId, to.id));
  await db.update(taskPlans).set({ taskId: to.id }).where(eq(taskPlans.taskId, from.id));
}

/** With the unread mentions in them. The team's notes on the race's task stay there, whichever entrant it holds. */
async function moveThreads(tx: Tx, from: TaskRow, to: TaskRow) {
  const isAboutWork = from.race ? sql`${commentThreads.subject}->>'kind' in ('lines', 'plan')` : undefined;
  const moved = await tx.db
    .update(commentThreads)
    .set({ taskId: to.id })
    .where(and(eq(commentThreads.taskId, from.id), isAboutWork))
    .returning({ id: commentThreads.id });
  if (moved.length === 0) return;
  const { mentions } = from.review;
  const leaving = mentions.filter(({ threadId }) => moved.some(({ id }) => id === threadId));
  await updateReview(tx, to, { mentions: [...to.review.mentions, ...leaving] });
  await updateReview(tx, from, { mentions: mentions.filter((mention) => !leaving.includes(mention)) });
  for (const task of [from, to]) await publishComments(tx, task);
}

/**
 * Gives one task's workspace, chats and proof to another that has none, and whose unmade workspace it gets in return.
 * No agent of it may be at work.
 */
export async function moveWork(tx: Tx, from: TaskRow, to: TaskRow) {
  for (const session of await listSessions(tx.db, from.id)) {
    const chat = { tx, task: from, session };
    // A process knows its task by the id that it was started with. The next message starts one with the same memory.
    await releaseRuntime(chat, 'runtime_gone', 'finished');
    await updateSession(chat, { taskId: to.id });
  }
  for (const table of ROWS_OF_WORK) await tx.db.update(table).set({ taskId: to.id }).where(eq(table.taskId, from.id));
  // Attachments stay with the race's task, which outlives every entrant.
  if (from.entrantOfId) await tx.db.update(files).set({ taskId: to.id }).where(eq(files.taskId, from.id));
  await movePlan(tx, from, to);
  await moveThreads(tx, from, to);

  const [work, none] = [workOf(from), workOf(to)];
  await updateTask(tx, to, work);
  await updateTask(tx, from, none);
  for (const { id } of [from, to]) tx.raise('proof_changed', { taskId: id });
}
