import { text as readAll } from 'node:stream/consumers';
import type { FormField, FormValue } from '@/domain/agent-form';
import { AppError } from '@/domain/error';
import { isKind } from '@/domain/message';
import type { ChatAddress } from '@/domain/session-input';
import { splitAssignment } from './assignment';
import type { Api } from './client';

/** What does not convert stays as it was typed, so that the server says what is wrong with it. */
function convert(field: FormField | undefined, typed: string[]): FormValue {
  const [text = ''] = typed;
  if (field?.type === 'many' || typed.length > 1) return typed;
  if (field?.type === 'boolean' && ['true', 'false'].includes(text)) return text === 'true';
  const isNumeric = field?.type === 'number' || field?.type === 'integer';
  return isNumeric && text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Answers the oldest open form of the task, or of one session. A field that takes several choices is repeated. */
export async function fillForm(api: Api, { taskId, sessionId }: ChatAddress, answers: string[], fromStdin?: string) {
  const given = answers.map(splitAssignment);
  if (fromStdin) given.push([fromStdin, (await readAll(process.stdin)).replace(/\r?\n$/, '')]);
  const request = (await api.attention.requests.query()).find(
    (open) =>
      open.taskId === taskId && open.sessionId === (sessionId ?? open.sessionId) && isKind(open.message, 'form'),
  );
  if (!request || !isKind(request.message, 'form')) throw new AppError('conflict', `No form is open in ${taskId}.`);

  const { id: messageId, body } = request.message;
  const values = given.map(([name]) => {
    const field = body.fields.find(({ id }) => id === name);
    const typed = given.filter(([other]) => other === name).map(([, text]) => text);
    return [name, convert(field, typed)];
  });
  return api.chat.answerForm.mutate({
    taskId,
    sessionId: request.sessionId,
    messageId,
    values: Object.fromEntries(values),
  });
}
