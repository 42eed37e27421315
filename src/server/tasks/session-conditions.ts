import { and, eq, exists, inArray, notInArray, type SQL, sql } from 'drizzle-orm';
import type { Db } from '../db/database';
import { messages, queuedMessages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';

export const isWorking = inArray(sessions.state, ['starting', 'running']);

export const isOpenRequest = sql`${messages.open} and ${messages.body}->>'kind' in ('permission', 'question', 'form')`;

export const isAsking = (db: Db) =>
  exists(
    db
      .select({ id: messages.id })
      .from(messages)
      .where(and(eq(messages.sessionId, sessions.id), isOpenRequest)),
  );

/** True for a session that has a queued message, which is about to start its next turn. */
export const hasMessageDue = (db: Db) =>
  and(
    notInArray(sessions.state, ['failed', 'cancelled']),
    exists(db.select({ id: queuedMessages.id }).from(queuedMessages).where(eq(queuedMessages.sessionId, sessions.id))),
  );

/** For a query over tasks. */
export const hasSession = (db: Db, condition: SQL | undefined) =>
  exists(
    db
      .select({ id: sessions.id })
      .from(sessions)
      .where(and(eq(sessions.taskId, tasks.id), condition)),
  );
