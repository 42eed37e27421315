import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { refusesSends } from '@/domain/session';
import { policyOf } from '@/domain/session-policy';
import { claimUploads } from '../attachments/uploads';
import type { Tx } from '../live/event-log';
import type { TaskRow } from '../tasks/task-row';
import { type Chat, findSession } from './chat';
import { startStepChat } from './handoff';
import { applyOpening } from './opening';
import { declineOpenPlan } from './plan-first';
import { enqueue } from './queue';
import { wake } from './turns';

export function refuseWhileRunUsesChat({ session }: Chat) {
  if (policyOf(session).run) {
    throw new AppError(
      'precondition',
      phrase`A scheduled run is using this chat. You can go on with it once the run is done with it.`,
    );
  }
}

/** Its agent knows nothing of the edit, nor that the files went back. */
export function refuseReplaced({ session }: Chat) {
  if (session.replacedBy)
    throw new AppError(
      'precondition',
      phrase`An edit has replaced this chat. Write in the one that took its place, or fork it.`,
    );
}

export function refuseClosed(chat: Chat) {
  const { session } = chat;
  refuseReplaced(chat);
  if (!refusesSends(session.state)) return;
  const what = session.state === 'failed' ? phrase`has failed` : phrase`was cancelled`;
  throw new AppError(
    'precondition',
    phrase`This session ${what}. Restart it ("taskproof chat restart"), or start a new agent.`,
  );
}

interface Delivery {
  text: string;
  author: string;
  /** Set if a person wrote it. */
  authorId?: string;
  attachmentIds?: string[];
  planFirst?: boolean;
}

/** Queues a message for one of a task's sessions, by default its best one, and gets that session going. */
export async function deliver(
  tx: Tx,
  task: TaskRow,
  { sessionId }: { sessionId?: string },
  { text, author, authorId, attachmentIds = [], planFirst }: Delivery,
) {
  const session = await findSession(tx.db, task.projectId, { taskId: task.id, sessionId });
  const chat = session ? { tx, task, session } : await startStepChat(tx, task);
  refuseWhileRunUsesChat(chat);
  refuseClosed(chat);
  await applyOpening(chat);
  if (authorId) await declineOpenPlan(chat, author);
  const attachments = await claimUploads(tx.db, task, attachmentIds);
  const messageId = await enqueue(chat, { text, author, authorId, attachments, planFirst });
  await wake(chat);
  return { chat, messageId };
}
