import type { QueuedMessage } from '@/domain/message';
import { drivesWorkflow } from '@/domain/session-lifecycle';
import { policyOf } from '@/domain/session-policy';
import { type Chat, listSessions, updateSession } from './chat';

const hasHadTurn = async ({ tx, task }: Chat) => (await listSessions(tx.db, task.id)).some(({ turns }) => turns > 0);

/** Gives what was chosen in New task to a chat that has not started, unless an earlier one has had a turn. */
export async function applyOpening(chat: Chat) {
  const { task, session } = chat;
  if (!task.opening || session.state !== 'created' || (await hasHadTurn(chat))) return;
  const { agentId, settings, planFirst } = task.opening;
  await updateSession(chat, { planFirst, ...(agentId === session.agentId && settings) });
}

/**
 * A message's files, with the task's own if this is its first prompt. They also go with a step's prompt to an agent
 * that has no memory of the task, since the description may refer to them.
 */
export async function attachmentsFor(
  chat: Chat,
  { author, attachments }: Pick<QueuedMessage, 'author' | 'attachments'>,
) {
  const { task, session } = chat;
  const ofTask = task.opening?.attachments ?? [];
  if (ofTask.length === 0 || session.turnPosition > session.contextStart || policyOf(session).run) return attachments;
  if (!(author === null && drivesWorkflow(session, task)) && (await hasHadTurn(chat))) return attachments;
  return [...ofTask.filter(({ id }) => !attachments.some((own) => own.id === id)), ...attachments];
}
