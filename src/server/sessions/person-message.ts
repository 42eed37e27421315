import type { Person } from '@/domain/access';
import type { SendInput } from '@/domain/session-input';
import type { Tx } from '../live/event-log';
import { type TaskRow, updateTask } from '../tasks/task-row';
import type { Chat } from './chat';
import { deliver } from './deliver';

export const addressOf = ({ session }: Chat) => ({
  taskId: session.taskId,
  sessionId: session.id,
  state: session.state,
});

/** The limits on what happens without a person count from a person's last message. */
export function heardFromPerson(tx: Tx, task: TaskRow, person: Person, text: string) {
  tx.raise('person_acted', { person, taskId: task.id, action: 'wrote', subject: text });
  return updateTask(tx, task, { automaticMoves: 0, fixesSent: 0, agentMessages: 0 });
}

type PersonMessage = Pick<SendInput, 'text'> & Partial<Pick<SendInput, 'sessionId' | 'attachmentIds' | 'planFirst'>>;

/** Queues a message in a person's name. The caller holds the task's lock, and has checked the role. */
export async function sendFromPerson(tx: Tx, task: TaskRow, person: Person, message: PersonMessage) {
  await heardFromPerson(tx, task, person, message.text);
  const delivery = { ...message, author: person.name, authorId: person.userId };
  const { chat, messageId } = await deliver(tx, task, message, delivery);
  return { ...addressOf(chat), messageId };
}
