import { isDeepStrictEqual } from 'node:util';
import { eq, inArray } from 'drizzle-orm';
import { newId } from '@/common/id';
import { limits } from '@/domain/limits';
import { shortened, storableText } from '@/domain/storable';
import { type ReplyRow, reviewReplies, reviewThreads, type StoredComment, type ThreadRow } from '../db/schema/feedback';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import type { ForgeThread } from '../forges/forge-client';
import type { Tx } from '../live/event-log';
import { publishTask, tryLockTask } from '../tasks/task-row';
import { webLink } from './forge-text';
import { markedReplyId, withoutMarker } from './reply-text';
import { isOwed, repliesIn } from './thread-rows';

const HUNK_LINES = 8;
const HUNK_LINE_CHARACTERS = 1000;

type ThreadFields = Omit<ThreadRow, 'id' | 'projectId' | 'ordinal' | 'pullRequestId' | 'sent'>;

/** In a new file, a forge's hunk is all of it down to the line. */
const endOfHunk = (hunk: string) =>
  hunk
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .slice(-HUNK_LINES)
    .map((line) => shortened(line, HUNK_LINE_CHARACTERS))
    .join('\n');

function fieldsOf(thread: ForgeThread, comments: StoredComment[]): ThreadFields {
  const { id, file, line, side, hunk, isResolved, isOutdated } = thread;
  return {
    forgeThreadId: storableText(id),
    file: file && storableText(file),
    line,
    side,
    hunk: hunk ? endOfHunk(hunk) : null,
    isResolved,
    isOutdated,
    comments,
  };
}

/**
 * The threads as they are to be stored. A reply from here stands in the thread that it answers, also where the forge
 * took it as a comment on the whole.
 */
function arrange(fromForge: ForgeThread[], stored: ThreadRow[], replies: ReplyRow[]) {
  const threads = new Map(fromForge.map((thread) => [thread.id, fieldsOf(thread, [])]));
  const seenReplyIds = new Set<string>();
  const all = fromForge
    .flatMap(({ id, comments }) => comments.map((comment) => ({ threadId: id, ...comment })))
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  for (const { threadId, id, author, body, url, createdAt } of all) {
    const replyId = markedReplyId(body);
    // Only the first can be the reply. Whoever has read it can copy its marker.
    const reply = replies.find((each) => each.id === replyId && !seenReplyIds.has(each.id));
    if (reply) seenReplyIds.add(reply.id);
    const answered = stored.find((row) => row.id === reply?.threadId);
    const home = (answered && threads.get(answered.forgeThreadId)) ?? threads.get(threadId);
    const text = withoutMarker(body).replaceAll('\r\n', '\n');
    // Unless it was edited on the forge, a reply shows as its author wrote it, without the lines that introduce it there.
    const written = reply && text.endsWith(reply.text) ? reply : { author, text };
    home?.comments.push({
      id,
      author: shortened(written.author, limits.nameCharacters),
      text: shortened(written.text, limits.noteCharacters),
      url: webLink(url),
      createdAt,
      isOurs: reply !== undefined,
    });
  }
  return { threads: [...threads.values()].filter(({ comments }) => comments.length > 0), seenReplyIds };
}

/** Makes the stored threads match the forge's. It writes and publishes nothing if they do already. */
export async function storeThreads(tx: Tx, pull: PullRequestRow, fromForge: ForgeThread[]) {
  const { db } = tx;
  const { id: pullRequestId, projectId, taskId } = pull;
  await tryLockTask(tx, taskId, { mayMove: false });
  const [current] = await db.select().from(pullRequests).where(eq(pullRequests.id, pullRequestId));
  if (!current) return;
  const stored = await db.select().from(reviewThreads).where(eq(reviewThreads.pullRequestId, pullRequestId));
  const replies = await repliesIn(db, stored);
  const { threads, seenReplyIds } = arrange(fromForge, stored, replies);
  const publish = () => publishTask(tx, taskId, { isChange: false });

  const arrived = replies.filter(({ id, stage }) => stage !== 'seen' && seenReplyIds.has(id)).map(({ id }) => id);
  if (arrived.length > 0) {
    await db.update(reviewReplies).set({ stage: 'seen', problem: null }).where(inArray(reviewReplies.id, arrived));
    publish();
  }

  for (const fields of threads) {
    const row = stored.find(({ forgeThreadId }) => forgeThreadId === fields.forgeThreadId);
    if (row && isDeepStrictEqual(row, { ...row, ...fields })) continue;
    if (row) await db.update(reviewThreads).set(fields).where(eq(reviewThreads.id, row.id));
    else await db.insert(reviewThreads).values({ id: newId('thread'), projectId, pullRequestId, ...fields });
    publish();
  }

  const deleted = stored.filter((row) => !threads.some(({ forgeThreadId }) => forgeThreadId === row.forgeThreadId));
  for (const { id, comments } of deleted) {
    const owesReply = replies.some((reply) => reply.threadId === id && isOwed(reply) && !seenReplyIds.has(reply.id));
    if (owesReply && comments.length === 0) continue;
    if (owesReply) await db.update(reviewThreads).set({ comments: [] }).where(eq(reviewThreads.id, id));
    else await db.delete(reviewThreads).where(eq(reviewThreads.id, id));
    publish();
  }

  const unresolvedThreads = threads.filter(({ isResolved }) => !isResolved).length;
  if (unresolvedThreads !== current.unresolvedThreads) {
    await db.update(pullRequests).set({ unresolvedThreads }).where(eq(pullRequests.id, pullRequestId));
    publish();
  }
}
