import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Execution } from '@/domain/task';
import { attempts } from '../db/schema/sessions';
import { publishTask } from '../tasks/task-row';
import type { Chat } from './chat';

/** Records that the session's current launch has work. A launch that only resumes a chat is no attempt. */
export async function openLaunch({ tx, session }: Chat, execution: 'queued' | 'running') {
  const { id: sessionId, projectId, taskId, generation } = session;
  await tx.db
    .insert(attempts)
    .values({ projectId, taskId, sessionId, generation, execution, createdAt: tx.now })
    // Taking up work again makes it the task's newest attempt.
    .onConflictDoUpdate({
      target: [attempts.sessionId, attempts.generation],
      set: { execution, ordinal: sql`default` },
    });
  publishTask(tx, taskId);
}

/** Ends the session's open attempt, and says whether it had one. An attempt that has ended keeps how it ended. */
export async function closeLaunch({ tx, session }: Chat, execution: Exclude<Execution, 'queued' | 'running'>) {
  const closed = await tx.db
    .update(attempts)
    .set({ execution, ordinal: sql`default` })
    .where(and(eq(attempts.sessionId, session.id), inArray(attempts.execution, ['queued', 'running'])))
    .returning();
  return closed.length > 0;
}
