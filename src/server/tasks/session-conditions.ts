import { and, eq, exists, inArray, type SQL, sql } from 'drizzle-orm';
import type { Db } from '../db/database';
import { messages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';

export const isWorking = inArray(sessions.state, ['starting', 'running']);

export const isOpenRequest = sql`${messages.open} and ${messages.body}->>'kind' in ('permission', 'question')`;

export const isAsking = (db: Db) =>
  exists(
    db
      .select({ id: messages.id })
      .from(messages)
      .where(and(eq(messages.sessionId, sessions.id), isOpenRequest)),
  );

/** For a query over tasks. */
export const hasSession = (db: Db, condition: SQL | undefined) =>
  exists(
    db
      .select({ id: sessions.id })
      .from(sessions)
      .where(and(eq(sessions.taskId, tasks.id), condition)),
  );
