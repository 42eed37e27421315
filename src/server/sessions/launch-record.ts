import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Execution } from '@/domain/task';
import { launches } from '../db/schema/sessions';
import { publishTask } from '../tasks/task-row';
import type { Chat } from './chat';

/** Records that the session's current launch has work. A launch that only resumes a chat gets no record. */
export async function openLaunch({ tx, session }: Chat, execution: 'queued' | 'running') {
  const { id: sessionId, projectId, taskId, generation } = session;
  await tx.db
    .insert(launches)
    .values({ projectId, taskId, sessionId, generation, execution, createdAt: tx.now })
    // Taking up work again makes it the task's newest launch.
    .onConflictDoUpdate({
      target: [launches.sessionId, launches.generation],
      set: { execution, ordinal: sql`default` },
    });
  publishTask(tx, taskId);
}

/** Ends the session's open launch, and says whether it had one. A launch that has ended keeps how it ended. */
export async function closeLaunch({ tx, session }: Chat, execution: Exclude<Execution, 'queued' | 'running'>) {
  const closed = await tx.db
    .update(launches)
    .set({ execution, ordinal: sql`default` })
    .where(and(eq(launches.sessionId, session.id), inArray(launches.execution, ['queued', 'running'])))
    .returning();
  return closed.length > 0;
}
