import { and, asc, eq, getTableColumns, inArray } from 'drizzle-orm';
import { digest } from '@/common/secret';
import type { Db } from '../db/database';
import { type ReplyRow, reviewReplies, reviewThreads, type ThreadRow } from '../db/schema/feedback';
import { pullRequests } from '../db/schema/pull-requests';

export const isOwed = ({ stage }: ReplyRow) => stage === 'new' || stage === 'tried';

/** One for each comment that is not a reply from here. It changes with an edit. */
export const digestsOf = ({ comments }: ThreadRow) =>
  comments.filter(({ isOurs }) => !isOurs).map(({ id, text }) => digest(`${id} ${text}`).slice(0, 16));

/** Of all the task's pull requests, oldest first. */
export const threadsOfTask = (db: Db, { id: taskId, projectId }: { id: string; projectId: string }) =>
  db
    .select({ ...getTableColumns(reviewThreads), repositoryId: pullRequests.repositoryId, number: pullRequests.number })
    .from(reviewThreads)
    .innerJoin(pullRequests, eq(pullRequests.id, reviewThreads.pullRequestId))
    .where(and(eq(pullRequests.projectId, projectId), eq(pullRequests.taskId, taskId)))
    .orderBy(asc(reviewThreads.ordinal));

export function repliesIn(db: Db, threads: { id: string }[]) {
  const threadIds = threads.map(({ id }) => id);
  return db
    .select()
    .from(reviewReplies)
    .where(inArray(reviewReplies.threadId, threadIds))
    .orderBy(asc(reviewReplies.ordinal));
}
