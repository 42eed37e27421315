import type { Person } from '@/domain/access';
import type { FormValues } from '@/domain/agent-form';
import { AppError } from '@/domain/error';
import { problemsWith, withoutSecrets } from '@/domain/form-answers';
import { isKind } from '@/domain/message';
import { phrase } from '@/domain/phrase';
import type { Chat } from './chat';
import { putMessage, readOpenRequests } from './transcript';

async function requireOpenForm({ tx, session }: Chat, messageId: string | undefined) {
  const form = (await readOpenRequests(tx.db, session.id))
    .filter((open) => isKind(open, 'form'))
    .find(({ id }) => messageId === undefined || id === messageId);
  if (form) return form;
  throw new AppError(
    'conflict',
    phrase`No such question is open: it was answered or withdrawn, or its turn has ended.`,
  );
}

export async function answerForm(chat: Chat, person: Person, messageId: string | undefined, values: FormValues) {
  const form = await requireOpenForm(chat, messageId);
  const { fields } = form.body;
  const problems = problemsWith(fields, values);
  if (problems.length > 0) throw new AppError('validation', problems.join(' '));
  const answer = { status: 'answered', by: person.name, values: withoutSecrets(fields, values) } as const;
  await putMessage(chat, { ...form, body: { ...form.body, answer } });
  // A signal is never stored, so it can carry the secrets.
  chat.tx.raise('form_closed', {
    sessionId: chat.session.id,
    messageId: form.id,
    reply: { action: 'accept', content: values },
  });
}

export async function declineForm(chat: Chat, person: Person, messageId: string | undefined) {
  const form = await requireOpenForm(chat, messageId);
  await putMessage(chat, { ...form, body: { ...form.body, answer: { status: 'declined', by: person.name } } });
}
