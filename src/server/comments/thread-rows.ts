import { and, asc, eq, isNull, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import type { Person } from '@/domain/access';
import type { CommentThread, ThreadSubject } from '@/domain/comment';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { type Db, only } from '../db/database';
import { comments, commentThreads } from '../db/schema/comments';
import { users } from '../db/schema/team';
import type { Tx } from '../live/event-log';
import { type TaskRow, updateReview } from '../tasks/task-row';
import { noteMentions } from './mentions';

export type ThreadRow = typeof commentThreads.$inferSelect;

export const noSuchThread = (id: string) =>
  new AppError('not_found', phrase`This task has no thread ${id}. Its author may have deleted it.`);

/** Oldest first. */
export async function listThreads(db: Db, taskId: string): Promise<CommentThread[]> {
  const rows = await db
    .select({ thread: commentThreads, comment: comments, author: users.name })
    .from(commentThreads)
    .innerJoin(comments, eq(comments.threadId, commentThreads.id))
    .innerJoin(users, eq(users.id, comments.authorId))
    .where(eq(commentThreads.taskId, taskId))
    .orderBy(asc(commentThreads.ordinal), asc(comments.ordinal));
  const threads: CommentThread[] = [];
  for (const { thread, comment, author } of rows) {
    if (threads.at(-1)?.id !== thread.id) {
      const { id, subject, resolvedBy, sentBy, createdAt } = thread;
      threads.push({ id, subject, resolvedBy, sentBy, comments: [], createdAt: createdAt.toISOString() });
    }
    const { id, authorId, text, isEdited, createdAt } = comment;
    threads.at(-1)?.comments.push({ id, authorId, author, text, isEdited, createdAt: createdAt.toISOString() });
  }
  return threads;
}

export async function findThread(db: Db, task: TaskRow, threadId: string) {
  const [thread] = await db
    .select()
    .from(commentThreads)
    .where(and(eq(commentThreads.taskId, task.id), eq(commentThreads.id, threadId)));
  if (!thread) throw noSuchThread(threadId);
  return thread;
}

export async function updateThread(tx: Tx, { id }: Pick<ThreadRow, 'id'>, fields: Partial<ThreadRow>) {
  await tx.db.update(commentThreads).set(fields).where(eq(commentThreads.id, id));
}

/** Call it after any change of a task's comments. Everyone who shows them then reads them again. */
export async function publishComments(tx: Tx, task: TaskRow) {
  const openThreads = await tx.db.$count(
    commentThreads,
    and(
      eq(commentThreads.taskId, task.id),
      isNull(commentThreads.resolvedBy),
      sql`${commentThreads.subject}->>'kind' = 'lines'`,
    ),
  );
  await updateReview(tx, task, { revision: task.review.revision + 1, openThreads });
}

/** The caller holds the task's lock, here and in `addThread`. */
export async function addComment(tx: Tx, task: TaskRow, person: Person, thread: ThreadRow, text: string) {
  const commentId = newId('comment');
  await tx.db.insert(comments).values({
    id: commentId,
    projectId: task.projectId,
    threadId: thread.id,
    authorId: person.userId,
    text,
    createdAt: tx.now,
  });
  await noteMentions(tx, task, person, thread, { commentId, text });
  await publishComments(tx, task);
  return { threadId: thread.id, commentId };
}

export async function addThread(tx: Tx, task: TaskRow, person: Person, subject: ThreadSubject, text: string) {
  if ((await tx.db.$count(commentThreads, eq(commentThreads.taskId, task.id))) >= limits.threadsPerTask) {
    const most = limits.threadsPerTask.toLocaleString('en');
    throw new AppError('precondition', phrase`A task holds at most ${most} threads and notes. Delete some first.`);
  }
  const values = { id: newId('thread'), projectId: task.projectId, taskId: task.id, subject, createdAt: tx.now };
  const thread = only(await tx.db.insert(commentThreads).values(values).returning());
  return addComment(tx, task, person, thread, text);
}
