import { newId } from '@/common/id';
import { closed, isKind, type Message } from '@/domain/message';
import { closingQuestion } from '@/domain/prose-question';
import { policyOf } from '@/domain/session-policy';
import { isAtGate } from '@/domain/task';
import type { Db } from '../db/database';
import type { Chat, SessionRow } from './chat';
import { hasQueuedWork } from './queue';
import { worksOnStep } from './step-triggers';
import { putMessage, readLast, readOpenQuestions, readOpenRequests } from './transcript';

const SECRET_UNANSWERED =
  'The agent asked for a secret, and did not wait for it. Do not type it here, where it would be stored: tell the agent to ask again.';
const WRITING_KINDS = ['edit', 'delete', 'move', 'execute'];

async function calledWritingTool({ tx, session }: Chat) {
  for (const toolKind of WRITING_KINDS) {
    const call = await readLast(tx.db, session.id, { kind: 'tool', toolKind }, session.turnPosition);
    if (call) return true;
  }
  return false;
}

/**
 * An agent that closes its turn with a question and has changed nothing is waiting for an answer. This opens that
 * question, as if it had been asked with our tool, and says whether there was one.
 */
export async function recordProseQuestion(chat: Chat, changedFiles: boolean | undefined) {
  const { tx, task, session } = chat;
  const { run, isReadOnly } = policyOf(session);
  const saidItIsDone = session.turnSummary !== null || task.requestedMove !== null || isAtGate(task);
  // A run's coordinator reads the reply itself, and a read-only turn is meant to change nothing.
  if (changedFiles || run || isReadOnly || saidItIsDone || !worksOnStep(chat)) return false;

  const reply = await readLast(tx.db, session.id, { kind: 'agent' }, session.turnPosition);
  const text = reply && closingQuestion(reply.text);
  if (!text || (await hasQueuedWork(chat))) return false;
  if (changedFiles === undefined && (await calledWritingTool(chat))) return false;
  await putProseQuestion(chat, text);
  return true;
}

/** A form ends with its turn. An agent that did not wait for it gets the answer as a message instead. */
export async function recordUnansweredForm(chat: Chat) {
  const form = (await readOpenRequests(chat.tx.db, chat.session.id)).find((request) => isKind(request, 'form'));
  if (!form) return false;
  // A message is stored, so a secret must be asked for by a new form.
  const hasSecret = form.body.fields.some(({ secret }) => secret);
  const lines = hasSecret
    ? [SECRET_UNANSWERED]
    : [form.text, ...form.body.fields.map(({ label, description }) => description ?? label)];
  await putProseQuestion(chat, [...new Set(lines)].join('\n'));
  return true;
}

const putProseQuestion = (chat: Chat, text: string) =>
  putMessage(chat, {
    id: newId('message'),
    text,
    body: { kind: 'question', choices: [], answer: { status: 'open' }, isInProse: true },
  });

const isProseQuestion = (message: Message) => isKind(message, 'question') && message.body.isInProse === true;

/** A question that was asked with our tool keeps its agent's process. One in prose is our own guess, and does not. */
export async function awaitsAnswer(db: Db, session: SessionRow) {
  return !(await readOpenQuestions(db, session.id)).every(isProseQuestion);
}

/** Whoever moves the task on has decided that the question needs no answer. */
export async function closeProseQuestions(chat: Chat) {
  for (const question of (await readOpenQuestions(chat.tx.db, chat.session.id)).filter(isProseQuestion)) {
    await putMessage(chat, { ...question, body: closed(question.body) });
  }
}
