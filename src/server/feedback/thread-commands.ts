import { and, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { ReplyCommand, SendThreadsInput, ThreadReplyInput } from '@/domain/feedback-input';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { reviewReplies, reviewThreads } from '../db/schema/feedback';
import { pullRequests } from '../db/schema/pull-requests';
import type { EventLog } from '../live/event-log';
import { sendFromPerson } from '../sessions/person-message';
import { commitOnTask } from '../tasks/change-task';
import { findTaskRow, publishTask, refuseArchived } from '../tasks/task-row';
import { listCheckouts } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import { readThreads } from './read-threads';
import { digestsOf, isOwed, threadsOfTask } from './thread-rows';
import type { ThreadSync } from './thread-sync';
import { threadsMessage } from './threads-message';

const noSuchThread = (id: string) =>
  new AppError('not_found', phrase`This task has no review thread ${id}. It may have been deleted on the forge.`);

/** What a person can do with a pull request's threads. Like the changes that they are about, they are for members. */
export class ThreadCommands {
  constructor(
    private readonly log: EventLog,
    private readonly workspaces: Workspaces,
    private readonly sync: ThreadSync,
  ) {}

  async list(actor: Actor, taskId: string) {
    requireRole(actor, 'member');
    return readThreads(this.log.db, await findTaskRow(this.log.db, actor.projectId, taskId));
  }

  async send(actor: Actor, input: SendThreadsInput) {
    requireRole(actor, 'member');
    await this.workspaces.noticeLostCheckout({ projectId: actor.projectId, taskId: input.taskId });
    return commitOnTask(this.log, actor, 'threads.send', input, async (tx, task, person) => {
      refuseArchived(task);
      const all = (await threadsOfTask(tx.db, task)).filter(({ comments }) => comments.length > 0);
      const missing = input.threadIds.find((id) => !all.some((thread) => thread.id === id));
      if (missing) throw noSuchThread(missing);
      const checkouts = await listCheckouts(tx.db, task.workspaceId);
      const folderOf = (repositoryId: string) =>
        checkouts.length > 1 ? (checkouts.find((each) => each.repositoryId === repositoryId)?.name ?? null) : null;
      const chosen = all
        .filter(({ id }) => input.threadIds.includes(id))
        .map((thread) => ({ ...thread, folder: folderOf(thread.repositoryId) }));
      const text = threadsMessage(chosen);
      if (text.length > limits.promptCharacters) {
        const most = limits.promptCharacters.toLocaleString('en');
        throw new AppError(
          'validation',
          phrase`These threads pass a message’s limit of ${most} characters. Choose fewer.`,
        );
      }
      const delivered = await sendFromPerson(tx, task, person, { text });
      const sending = { by: person.name, at: tx.now.toISOString(), messageId: delivered.messageId };
      for (const [index, thread] of chosen.entries()) {
        const sent = { ...sending, number: index + 1, digests: digestsOf(thread) };
        await tx.db.update(reviewThreads).set({ sent }).where(eq(reviewThreads.id, thread.id));
      }
      return delivered;
    });
  }

  /** Answers once the reply is stored. It is posted afterwards. */
  async reply(actor: Actor, input: ThreadReplyInput) {
    const { threadId, text } = input;
    const stored = await commitOnTask(this.log, actor, 'threads.reply', input, async (tx, task, person) => {
      const thread = (await threadsOfTask(tx.db, task)).find(({ id }) => id === threadId);
      if (!thread) throw noSuchThread(threadId);
      const { projectId, userId, name: author } = person;
      const id = newId('reply');
      await tx.db.insert(reviewReplies).values({ id, projectId, threadId, userId, author, text, createdAt: tx.now });
      publishTask(tx, task.id, { isChange: false });
      return { replyId: id, pullRequestId: thread.pullRequestId };
    });
    this.sync.postSoon(stored.pullRequestId);
    return { replyId: stored.replyId };
  }

  /** Tries now, and waits for the forge. It says why the reply is still not posted, if it is not. */
  async postReply(actor: Actor, input: ReplyCommand) {
    const found = await this.findReply(actor, input);
    if (!found) throw noSuchReply(input.replyId);
    await this.sync.postOwed(found.pullRequestId);
    return { problem: (await this.findReply(actor, input))?.reply.problem ?? null };
  }

  /** Gives up on a reply that is not posted. It waits for a try that is under way. */
  async discardReply(actor: Actor, input: ReplyCommand) {
    const found = await this.findReply(actor, input);
    const discard = () =>
      commitOnTask(this.log, actor, 'threads.discardReply', input, async (tx, task) => {
        const [reply] = await tx.db.select().from(reviewReplies).where(eq(reviewReplies.id, input.replyId));
        if (!found || !reply) throw noSuchReply(input.replyId);
        if (!isOwed(reply)) throw new AppError('conflict', phrase`That reply has been posted. Delete it on the forge.`);
        await tx.db.delete(reviewReplies).where(eq(reviewReplies.id, reply.id));
        publishTask(tx, task.id, { isChange: false });
        return { replyId: reply.id };
      });
    return found ? this.sync.exclusively(found.pullRequestId, discard) : discard();
  }

  private async findReply(actor: Actor, { taskId, replyId }: ReplyCommand) {
    requireRole(actor, 'member');
    const [found] = await this.log.db
      .select({ reply: reviewReplies, pullRequestId: pullRequests.id })
      .from(reviewReplies)
      .innerJoin(reviewThreads, eq(reviewThreads.id, reviewReplies.threadId))
      .innerJoin(pullRequests, eq(pullRequests.id, reviewThreads.pullRequestId))
      .where(
        and(
          eq(pullRequests.projectId, actor.projectId),
          eq(pullRequests.taskId, taskId),
          eq(reviewReplies.id, replyId),
        ),
      );
    return found;
  }
}

const noSuchReply = (id: string) =>
  new AppError('not_found', phrase`This task has no reply ${id}. It may have been discarded.`);
