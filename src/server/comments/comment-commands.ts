import { and, eq } from 'drizzle-orm';
import { type Actor, type Person, requireRole } from '@/domain/access';
import { type LinesPlace, type ThreadOn, threadsOn } from '@/domain/comment';
import type {
  CommentCommand,
  CommentReplyInput,
  EditCommentInput,
  PickedLines,
  ReadMentionsInput,
  ResolveThreadInput,
  SendCommentsInput,
  StartThreadInput,
} from '@/domain/comment-input';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { anchorLines } from '@/domain/line-anchor';
import { phrase } from '@/domain/phrase';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { comments, commentThreads } from '../db/schema/comments';
import type { EventLog, Tx } from '../live/event-log';
import { sendFromPerson } from '../sessions/person-message';
import { commitOnTask } from '../tasks/change-task';
import { findTaskRow, lockTask, refuseArchived, type TaskRow } from '../tasks/task-row';
import { listCheckouts } from '../workspaces/workspace-row';
import { requestOf } from '../workspaces/workspace-service';
import type { Workspaces } from '../workspaces/workspaces';
import { commentsMessage } from './comments-message';
import { LinePlaces } from './line-places';
import { dropMentions, noteMentions } from './mentions';
import {
  addComment,
  addThread,
  findThread,
  listThreads,
  noSuchThread,
  publishComments,
  updateThread,
} from './thread-rows';

/** Comments and notes. Members write them. A viewer reads all but those on lines, which quote the files. */
export class CommentCommands {
  constructor(private readonly deps: { db: Db; log: EventLog; host: Host; workspaces: Workspaces }) {}

  async list(actor: Actor, taskId: string) {
    requireRole(actor, 'viewer');
    const task = await findTaskRow(this.deps.db, actor.projectId, taskId);
    const threads = await listThreads(this.deps.db, task.id);
    return actor.role === 'viewer' ? threads.filter(({ subject }) => subject.kind !== 'lines') : threads;
  }

  /** Where each thread's lines stand now, by the thread's id. */
  async places(actor: Actor, taskId: string) {
    requireRole(actor, 'member');
    return this.locate(actor, taskId, threadsOn(await this.list(actor, taskId), 'lines'));
  }

  async start(actor: Actor, input: StartThreadInput) {
    requireRole(actor, 'member');
    const picked = input.subject;
    const subject = picked.kind === 'lines' ? await this.anchor(actor, input.taskId, picked) : picked;
    return commitOnTask(this.deps.log, actor, 'comments.start', input, (tx, task, person) =>
      addThread(tx, task, person, subject, input.text),
    );
  }

  /** A reply opens its thread again, since it would be folded away unread. */
  reply(actor: Actor, input: CommentReplyInput) {
    return commitOnTask(this.deps.log, actor, 'comments.reply', input, async (tx, task, person) => {
      const thread = await findThread(tx.db, task, input.threadId);
      await updateThread(tx, thread, { resolvedBy: null, sentBy: null });
      return addComment(tx, task, person, thread, input.text);
    });
  }

  edit(actor: Actor, input: EditCommentInput) {
    const { text } = input;
    return commitOnTask(this.deps.log, actor, 'comments.edit', input, async (tx, task, person) => {
      const { comment, thread } = await findOwnComment(tx, task, person, input.commentId);
      if (text === comment.text) return {};
      await tx.db.update(comments).set({ text, isEdited: true }).where(eq(comments.id, comment.id));
      await updateThread(tx, thread, { sentBy: null });
      await noteMentions(tx, task, person, thread, { commentId: comment.id, text, earlierText: comment.text });
      await publishComments(tx, task);
      return {};
    });
  }

  /** A thread goes with its last comment. */
  remove(actor: Actor, input: CommentCommand) {
    return commitOnTask(this.deps.log, actor, 'comments.remove', input, async (tx, task, person) => {
      const { comment, thread } = await findOwnComment(tx, task, person, input.commentId);
      await tx.db.delete(comments).where(eq(comments.id, comment.id));
      const isEmpty = (await tx.db.$count(comments, eq(comments.threadId, thread.id))) === 0;
      if (isEmpty) await tx.db.delete(commentThreads).where(eq(commentThreads.id, thread.id));
      await dropMentions(tx, task, ({ commentId }) => commentId === comment.id);
      await publishComments(tx, task);
      return {};
    });
  }

  resolve(actor: Actor, input: ResolveThreadInput) {
    return commitOnTask(this.deps.log, actor, 'comments.resolve', input, async (tx, task, person) => {
      const thread = await findThread(tx.db, task, input.threadId);
      await updateThread(tx, thread, { resolvedBy: input.isResolved ? (thread.resolvedBy ?? person.name) : null });
      await dropMentions(tx, task, ({ threadId, personId }) => threadId === thread.id && personId === person.userId);
      await publishComments(tx, task);
      return {};
    });
  }

  async send(actor: Actor, input: SendCommentsInput) {
    requireRole(actor, 'member');
    const { taskId, threadIds, resentIds, sessionId, planFirst } = input;
    await this.deps.workspaces.noticeLostCheckout({ projectId: actor.projectId, taskId });
    const onLines = threadsOn(await this.list(actor, taskId), 'lines').filter(({ id }) => threadIds.includes(id));
    // Without the files, the lines are named as they were when commented on.
    const places = await this.locate(actor, taskId, onLines).catch((): Record<string, LinesPlace> => ({}));

    return commitOnTask(this.deps.log, actor, 'comments.send', input, async (tx, task, person) => {
      refuseArchived(task);
      const chosen = (await listThreads(tx.db, task.id)).filter(({ id }) => threadIds.includes(id));
      const missing = threadIds.find((id) => !chosen.some((thread) => thread.id === id));
      if (missing) throw noSuchThread(missing);
      const sender = chosen.find(({ id, sentBy }) => sentBy !== null && !resentIds.includes(id))?.sentBy;
      if (sender)
        throw new AppError('conflict', phrase`${sender} has already sent one of these threads, so nothing was sent.`);
      const checkouts = await listCheckouts(tx.db, task.workspaceId);
      const folderOf = (repositoryId: string) =>
        checkouts.length > 1 ? checkouts.find((each) => each.repositoryId === repositoryId)?.name : undefined;
      const text = commentsMessage(
        chosen.map((thread) => ({
          ...thread,
          place: places[thread.id],
          folder: thread.subject.kind === 'lines' ? folderOf(thread.subject.repositoryId) : undefined,
        })),
      );
      if (text.length > limits.promptCharacters) {
        const most = limits.promptCharacters.toLocaleString('en');
        throw new AppError(
          'validation',
          phrase`These threads pass a message’s limit of ${most} characters. Choose fewer.`,
        );
      }
      for (const thread of chosen) await updateThread(tx, thread, { sentBy: person.name });
      await dropMentions(tx, task, (each) => each.personId === person.userId && threadIds.includes(each.threadId));
      await publishComments(tx, task);
      return sendFromPerson(tx, task, person, { text, sessionId, planFirst });
    });
  }

  async readMentions(actor: Actor, { taskId, threadId }: ReadMentionsInput) {
    requireRole(actor, 'viewer');
    await this.deps.log.commit(async (tx) => {
      const task = await lockTask(tx, actor.projectId, taskId);
      await dropMentions(
        tx,
        task,
        (mention) => mention.personId === actor.userId && (threadId === undefined || mention.threadId === threadId),
      );
    });
  }

  private async openPlaces(person: Person, taskId: string) {
    const workspace = await this.deps.workspaces.open(requestOf(person, { taskId }), 'view');
    return new LinePlaces(this.deps, workspace, taskId);
  }

  private async locate(person: Person, taskId: string, threads: ThreadOn<'lines'>[]) {
    const none: Record<string, LinesPlace> = {};
    return threads.length === 0 ? none : (await this.openPlaces(person, taskId)).of(threads);
  }

  private async anchor(person: Person, taskId: string, picked: PickedLines) {
    const file = await (await this.openPlaces(person, taskId)).linesOf(picked);
    return { ...picked, ...anchorLines(picked, file) };
  }
}

async function findOwnComment({ db }: Tx, task: TaskRow, person: Person, commentId: string) {
  const [found] = await db
    .select({ comment: comments, thread: commentThreads })
    .from(comments)
    .innerJoin(commentThreads, eq(commentThreads.id, comments.threadId))
    .where(and(eq(commentThreads.taskId, task.id), eq(comments.id, commentId)));
  if (!found) throw new AppError('not_found', phrase`This task has no comment ${commentId}. It may have been deleted.`);
  if (found.comment.authorId !== person.userId) {
    throw new AppError('forbidden', phrase`Only its author can change a comment.`);
  }
  // Its words are in the receipt too, and the two must not differ.
  if (
    found.thread.subject.kind === 'review' &&
    found.comment.createdAt.getTime() === found.thread.createdAt.getTime()
  ) {
    throw new AppError('precondition', phrase`A review is evidence, so it stays as it is. Give a new one.`);
  }
  return found;
}
