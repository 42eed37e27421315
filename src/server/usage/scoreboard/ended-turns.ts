import { and, asc, between, desc, eq, inArray, or, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import type { EndedTurn } from '@/domain/done-results';
import type { NoticeCode } from '@/domain/notice';
import { among } from '../../db/among';
import type { Db } from '../../db/database';
import { checkedTurns } from '../../db/schema/proof';
import { messages, sessions } from '../../db/schema/sessions';

/** What a chat says at the end of a turn that its agent did not finish. */
const UNFINISHED_NOTICES: NoticeCode[] = [
  'stopped',
  'stop_forced',
  'turn_failed',
  'turn_cut_short',
  'turn_refused',
  'told_to_go_on',
  'plan_declined',
  'limit_reached',
  'interrupted',
  'work_interrupted',
  'agent_exited',
  'runner_lost',
  'budget_exhausted',
  'output_limit',
  'workspace_replaced',
];

/** A notice or a question closes its turn, or nearly. Looking no further back keeps whole transcripts unread. */
const CLOSING_MESSAGES = 5;

/** The checked turns of these tasks, oldest first. */
export async function readEndedTurns(db: Db, taskIds: string[]): Promise<(EndedTurn & { taskId: string })[]> {
  const { taskId, sessionId, position, tree } = checkedTurns;
  const closing = alias(messages, 'closing');
  const kind = sql`${closing.body}->>'kind'`;
  const latestSign = db
    .select({ kind })
    .from(closing)
    .where(
      and(
        eq(closing.sessionId, sessionId),
        between(closing.position, sql`${position} - ${CLOSING_MESSAGES - 1}`, position),
        or(inArray(kind, ['user', 'question']), inArray(sql`${closing.body}->>'code'`, UNFINISHED_NOTICES)),
      ),
    )
    .orderBy(desc(closing.position))
    .limit(1);
  // A session stores only how its latest turn ended. For an earlier one, the transcript tells.
  const isFinished = sql<boolean>`case
    when ${position} >= ${sessions.turnPosition} and ${sessions.turnEnding} is not null
    then ${sessions.turnEnding} = 'finished'
    else coalesce(${latestSign}, 'user') = 'user' end`;

  const rows = await db
    .select({
      taskId,
      sessionId,
      tree,
      isFinished,
      checkedAt: checkedTurns.createdAt,
      lastMessageAt: messages.createdAt,
    })
    .from(checkedTurns)
    .innerJoin(sessions, eq(sessions.id, sessionId))
    .innerJoin(messages, and(eq(messages.sessionId, sessionId), eq(messages.position, position)))
    .where(among(taskId, taskIds))
    .orderBy(asc(checkedTurns.createdAt), asc(position));
  return rows.map((row) => ({
    ...row,
    checkedAt: row.checkedAt.toISOString(),
    lastMessageAt: row.lastMessageAt.toISOString(),
  }));
}
