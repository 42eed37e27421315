import { and, eq, inArray } from 'drizzle-orm';
import type { Logger } from 'pino';
import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { storableText } from '@/domain/storable';
import { type ReplyRow, reviewReplies, reviewThreads, type ThreadRow } from '../db/schema/feedback';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import type { Forges } from '../forges/forges';
import type { EventLog } from '../live/event-log';
import { publishTask, tryLockTask } from '../tasks/task-row';
import { replyBody } from './reply-text';
import { storeThreads } from './store-threads';

export interface ThreadDeps {
  log: EventLog;
  logger: Logger;
  forges: Forges;
}

const isOwed = inArray(reviewReplies.stage, ['new', 'tried']);

/** Reads a pull request's threads, and posts the replies that it is owed. For one pull request, one thing at a time. */
export class ThreadSync {
  private readonly byPullRequest = new KeyedQueue();
  private isClosed = false;

  constructor(private readonly deps: ThreadDeps) {}

  read(pull: PullRequestRow) {
    return this.exclusively(pull.id, () => this.readNow(pull));
  }

  /** A failure of the forge is stored with the replies that it keeps back. */
  postOwed(pullRequestId: string) {
    return this.exclusively(pullRequestId, () => this.postNow(pullRequestId));
  }

  /** The reply is stored, so if this is lost, the next poll posts it. */
  postSoon(pullRequestId: string) {
    this.postOwed(pullRequestId).catch((error) => {
      if (!this.isClosed) this.deps.logger.error({ err: error, pullRequestId }, 'Could not post a reply');
    });
  }

  async postOwedIn({ projectId, repositoryId }: { projectId: string; repositoryId: string }) {
    const owing = await this.deps.log.db
      .selectDistinct({ id: pullRequests.id })
      .from(reviewReplies)
      .innerJoin(reviewThreads, eq(reviewThreads.id, reviewReplies.threadId))
      .innerJoin(pullRequests, eq(pullRequests.id, reviewThreads.pullRequestId))
      .where(and(eq(pullRequests.projectId, projectId), eq(pullRequests.repositoryId, repositoryId), isOwed));
    for (const { id } of owing) await this.postOwed(id);
  }

  exclusively<Result>(pullRequestId: string, work: () => Promise<Result>) {
    return this.byPullRequest.run(pullRequestId, work);
  }

  close() {
    this.isClosed = true;
    return this.byPullRequest.drain();
  }

  private async readNow(pull: PullRequestRow) {
    const { log, forges } = this.deps;
    const { projectId, forgeId, path, number } = pull;
    const threads = await forges.call({ projectId, userId: null }, forgeId, (client) => client.threads(path, number));
    await log.commit((tx) => storeThreads(tx, pull, threads));
  }

  private async postNow(pullRequestId: string) {
    const [pull] = await this.deps.log.db.select().from(pullRequests).where(eq(pullRequests.id, pullRequestId));
    if (!pull) return;
    // After a crash or a lost answer, only its marker tells whether the forge has a reply.
    const unsure = await this.readOwed(pull);
    if (unsure.some(({ reply }) => reply.stage === 'tried')) {
      const problem = await problemOf(this.readNow(pull));
      if (problem !== null) {
        for (const { reply } of unsure) await this.fail(pull, reply, problem);
        return;
      }
    }

    let hasPosted = false;
    // A person's replies keep their order, so what keeps one back keeps back those after it in its thread.
    const problems = new Map<string, string>();
    for (const { reply, thread } of await this.readOwed(pull)) {
      if (this.isClosed) return;
      const series = `${reply.userId} ${thread.id}`;
      const problem = problems.get(series) ?? (await problemOf(this.post(pull, thread, reply)));
      if (problem === null) {
        hasPosted = true;
        continue;
      }
      problems.set(series, problem);
      await this.fail(pull, reply, problem);
    }
    // If this fails, the replies show as posted until the threads are next read.
    if (hasPosted) await problemOf(this.readNow(pull));
  }

  private readOwed(pull: PullRequestRow) {
    return this.deps.log.db
      .select({ reply: reviewReplies, thread: reviewThreads })
      .from(reviewReplies)
      .innerJoin(reviewThreads, eq(reviewThreads.id, reviewReplies.threadId))
      .where(and(eq(reviewThreads.pullRequestId, pull.id), isOwed))
      .orderBy(reviewReplies.ordinal);
  }

  private async post(pull: PullRequestRow, thread: ThreadRow, reply: ReplyRow) {
    const { projectId, forgeId, path, number } = pull;
    const { forgeThreadId: id, file, line, side } = thread;
    if (reply.stage === 'new') await this.update(pull, reply, { stage: 'tried' });
    await this.deps.forges.call({ projectId, userId: reply.userId }, forgeId, (client, token) =>
      client.reply(path, number, { id, file, line, side }, replyBody(reply, thread, token)),
    );
    await this.update(pull, reply, { stage: 'posted', problem: null });
  }

  private async fail(pull: PullRequestRow, reply: ReplyRow, cause: string) {
    const problem = storableText(cause);
    if (!this.isClosed && problem !== reply.problem) await this.update(pull, reply, { problem });
  }

  private update({ taskId }: PullRequestRow, { id }: ReplyRow, fields: Partial<ReplyRow>) {
    return this.deps.log.commit(async (tx) => {
      if (!(await tryLockTask(tx, taskId, { mayMove: false }))) return;
      await tx.db.update(reviewReplies).set(fields).where(eq(reviewReplies.id, id));
      publishTask(tx, taskId, { isChange: false });
    });
  }
}

/** Null if the work succeeds. An error that is not fit for a screen is passed on. */
async function problemOf(work: Promise<unknown>) {
  try {
    await work;
    return null;
  } catch (error) {
    if (error instanceof AppError) return error.message;
    throw error;
  }
}
