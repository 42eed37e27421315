import { eq } from 'drizzle-orm';
import type { InboxItem, NeedKind } from '@/domain/inbox';
import { limits } from '@/domain/limits';
import { pickSession } from '@/domain/session';
import type { Task } from '@/domain/task';
import type { Db } from '../db/database';
import { attention } from '../db/schema/proof';
import { readLast, readOpenRequests } from '../sessions/transcript';
import { readPlan } from '../tasks/plans';
import { listStuckDependencies } from '../tasks/stored-status';

/** What a row must show to be settled, beyond what the task itself says. */
export async function readItemDetails(db: Db, task: Task, kind: NeedKind): Promise<Partial<InboxItem>> {
  switch (kind) {
    case 'question':
      return { requests: await readRequests(db, task) };
    case 'stuck':
      return { stuckOn: await listStuckDependencies(db, task.id) };
    case 'failure':
    case 'blocker':
    case 'finding': {
      const [row] = await db.select().from(attention).where(eq(attention.taskId, task.id));
      return { attention: row?.reason };
    }
    case 'review':
    case 'review_request':
    case 'held_move':
      return readResult(db, task);
    default:
      return {};
  }
}

async function readRequests(db: Db, { id: taskId, title, sessions }: Task) {
  const requests = [];
  for (const { id: sessionId, agentName } of sessions.filter(({ asking }) => asking)) {
    for (const message of await readOpenRequests(db, sessionId)) {
      requests.push({ taskId, title, sessionId, agentName, message });
    }
  }
  return requests;
}

async function readResult(db: Db, task: Task) {
  const session = pickSession(task.sessions);
  const reply = session && (await readLast(db, session.id, { kind: 'agent' }));
  if (task.pendingMove?.reason !== 'approval') return { reply: reply?.text.slice(0, limits.inboxReplyCharacters) };
  // A plan that was saved before the task came to this step is not what the step has produced.
  const saved = await readPlan(db, task.id);
  return { plan: saved && saved.at >= task.enteredStepAt ? saved.content : reply?.text };
}
