import { and, asc, desc, eq, gt, lt, sql } from 'drizzle-orm';
import { limits } from '@/domain/limits';
import type { ReviewThread, ThreadReply } from '@/domain/review-thread';
import { shortened } from '@/domain/storable';
import type { Db } from '../db/database';
import type { ReplyRow } from '../db/schema/feedback';
import { messages, sessions } from '../db/schema/sessions';
import { digestsOf, repliesIn, threadsOfTask } from './thread-rows';
import { answerTo } from './threads-message';

/** A task's threads as screens and the CLI show them. */
export async function readThreads(db: Db, task: { id: string; projectId: string }): Promise<ReviewThread[]> {
  const rows = await threadsOfTask(db, task);
  const allReplies = await repliesIn(db, rows);
  const lastWords = new Map<string, string>();
  for (const messageId of new Set(rows.flatMap(({ sent }) => sent?.messageId ?? []))) {
    lastWords.set(messageId, await lastWordsAfter(db, messageId));
  }
  return rows.map((row) => {
    const { id, repositoryId, number, file, line, side, hunk, isResolved, isOutdated, comments } = row;
    const replies = allReplies.filter(({ threadId }) => threadId === id);
    const sent = digestsOf(row).every((digest) => row.sent?.digests.includes(digest)) ? row.sent : null;
    const isAnswerWanted = sent && !replies.some(({ createdAt }) => createdAt > new Date(sent.at));
    const answer = isAnswerWanted && answerTo(sent.number, lastWords.get(sent.messageId) ?? '');
    return {
      id,
      repositoryId,
      number,
      file,
      line,
      side,
      hunk,
      isResolved,
      isOutdated,
      comments: comments.map(({ isOurs: _, ...comment }) => comment),
      replies: replies.filter(({ stage }) => stage !== 'seen').map(replyView),
      sent: sent && { by: sent.by, at: sent.at },
      answer: answer ? shortened(answer, limits.noteCharacters - 1) : null,
    };
  });
}

function replyView({ id, author, text, stage, problem, createdAt }: ReplyRow): ThreadReply {
  const stateIfOwed = problem === null ? 'pending' : 'failed';
  const state = stage === 'posted' ? 'posted' : stateIfOwed;
  return { id, author, text, state, problem, createdAt: createdAt.toISOString() };
}

/** The agent's last text in the turn that a message began, or nothing while that turn waits or runs. */
async function lastWordsAfter(db: Db, messageId: string) {
  const [turn] = await db
    .select({ sessionId: sessions.id, state: sessions.state, latest: sessions.turnPosition, start: messages.position })
    .from(messages)
    .innerJoin(sessions, eq(sessions.id, messages.sessionId))
    .where(eq(messages.id, messageId));
  if (!turn || (turn.state === 'running' && turn.latest === turn.start)) return '';
  const later = (kind: string) =>
    and(
      eq(messages.sessionId, turn.sessionId),
      gt(messages.position, turn.start),
      sql`${messages.body}->>'kind' = ${kind}`,
    );
  const [next] = await db
    .select({ start: messages.position })
    .from(messages)
    .where(later('user'))
    .orderBy(asc(messages.position))
    .limit(1);
  const [last] = await db
    .select({ text: messages.text })
    .from(messages)
    .where(and(later('agent'), next && lt(messages.position, next.start)))
    .orderBy(desc(messages.position))
    .limit(1);
  return last?.text ?? '';
}
