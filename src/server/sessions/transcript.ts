import { and, asc, desc, eq, gt, inArray, lt, type SQL, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import { limits } from '@/domain/limits';
import { closed, isKind, isOpen, isRequest, type Message, type MessageBody, type MessageDraft } from '@/domain/message';
import type { NoticeCode } from '@/domain/notice';
import { storableText } from '@/domain/storable';
import { type Db, only } from '../db/database';
import { messages, sessions } from '../db/schema/sessions';
import { chatStream } from '../live/stream';
import { publishTask } from '../tasks/task-row';
import type { Chat, SessionRow } from './chat';
import { withPieces } from './message-pieces';

export function messageView({ id, position, text, body, createdAt }: typeof messages.$inferSelect): Message {
  return { id, position, text, body, createdAt: createdAt.toISOString() };
}

interface Page {
  before?: number;
  limit: number;
  bytes?: number;
}

/** The messages just before a position, or the last ones, oldest first: as many as fit the bytes, and at least one. */
export async function readPage(db: Db, sessionId: string, { before, limit, bytes = limits.transcriptPageBytes }: Page) {
  const inRange = and(
    eq(messages.sessionId, sessionId),
    before === undefined ? undefined : lt(messages.position, before),
  );
  const size = sql`octet_length(${messages.text}) + octet_length(${messages.body}::text)`.mapWith(Number);
  const candidates = await db
    .select({ position: messages.position, size })
    .from(messages)
    .where(inRange)
    .orderBy(desc(messages.position))
    .limit(limit);
  const positions: number[] = [];
  let total = 0;
  for (const candidate of candidates) {
    total += candidate.size;
    if (total > bytes && positions.length > 0) break;
    positions.push(candidate.position);
  }
  const rows = await db
    .select()
    .from(messages)
    .where(and(inRange, inArray(messages.position, positions)))
    .orderBy(asc(messages.position));
  return (await withPieces(db, sessionId, rows)).map(messageView);
}

async function readOpenMessages(db: Db, sessionId: string) {
  const open = and(eq(messages.sessionId, sessionId), sql`${messages.open}`);
  return (await db.select().from(messages).where(open).orderBy(asc(messages.position))).map(messageView);
}

export const readOpenRequests = async (db: Db, sessionId: string) =>
  (await readOpenMessages(db, sessionId)).filter(({ body }) => isRequest(body));

export const readOpenQuestions = async (db: Db, sessionId: string) =>
  (await readOpenMessages(db, sessionId)).filter((message) => isKind(message, 'question'));

async function readOne(db: Db, sessionId: string, where: SQL | undefined, order: SQL) {
  const [row] = await db
    .select()
    .from(messages)
    .where(and(eq(messages.sessionId, sessionId), where))
    .orderBy(order)
    .limit(1);
  return row && messageView(row);
}

const hasBody = (fields: Partial<MessageBody>) => sql`${messages.body} @> ${JSON.stringify(fields)}::text::jsonb`;

export const readFirstRequest = (db: Db, { id, contextStart }: Pick<SessionRow, 'id' | 'contextStart'>) =>
  readOne(db, id, and(hasBody({ kind: 'user' }), gt(messages.position, contextStart)), asc(messages.position));

const RECENT_MESSAGES = 400;
const RECENT_BYTES = 8 * limits.transcriptPageBytes;

/** For an agent that lacks the conversation: its first request, if it has one, and the recent messages after that. */
export async function readFirstAndRecent(db: Db, session: SessionRow, before?: number) {
  const first = await readFirstRequest(db, session);
  const recent = await readPage(db, session.id, { before, limit: RECENT_MESSAGES, bytes: RECENT_BYTES });
  return { first, later: recent.filter(({ position }) => position > (first?.position ?? 0)) };
}

export const readLast = (db: Db, sessionId: string, fields: Partial<MessageBody>, after = 0) =>
  readOne(db, sessionId, and(hasBody(fields), gt(messages.position, after)), desc(messages.position));

/** The message that began the session's latest turn. */
export async function readTurnMessage(db: Db, { id, turnPosition }: Pick<SessionRow, 'id' | 'turnPosition'>) {
  const message = await readOne(db, id, eq(messages.position, turnPosition), asc(messages.position));
  return message && isKind(message, 'user') ? message : undefined;
}

/** Adds the message at the end of the transcript, or replaces it where it stands. */
export async function putMessage(chat: Chat, { id, text, body }: MessageDraft) {
  const { tx, task, session } = chat;
  const content = { text, body, open: isOpen(body) };
  const position = session.lastPosition + 1;
  const row = only(
    await tx.db
      .insert(messages)
      .values({ ...content, id, position, projectId: session.projectId, sessionId: session.id, createdAt: tx.now })
      .onConflictDoUpdate({ target: messages.id, set: content })
      .returning(),
  );
  if (row.position === position) {
    session.lastPosition = position;
    await tx.db.update(sessions).set({ lastPosition: position }).where(eq(sessions.id, session.id));
  }
  tx.emit(chatStream(session), { type: 'message.put', message: messageView(row) });
  if (isRequest(body)) publishTask(tx, task.id);
  if (body.kind === 'permission' && body.answer.status !== 'open') {
    const optionId = body.answer.status === 'answered' ? body.answer.option.optionId : null;
    tx.raise('permission_closed', { sessionId: session.id, messageId: id, optionId });
  }
  // Whoever answers a form raises this, with the secret values that its body lacks.
  if (body.kind === 'form' && (body.answer.status === 'declined' || body.answer.status === 'expired')) {
    const action = body.answer.status === 'declined' ? 'decline' : 'cancel';
    tx.raise('form_closed', { sessionId: session.id, messageId: id, reply: { action } });
  }
  return row.position;
}

/** Stores a streaming message's longer text. Subscribers get only the part from `offset` on. */
export async function extendMessage({ tx, session }: Chat, { id, text }: MessageDraft, offset: number) {
  await tx.db.update(messages).set({ text }).where(eq(messages.id, id));
  tx.emit(chatStream(session), { type: 'message.extended', span: { messageId: id, offset, text: text.slice(offset) } });
}

export interface Notice {
  code: NoticeCode;
  cause?: string;
}

export const noticeDraft = ({ code, cause = '' }: Notice): MessageDraft => ({
  id: newId('message'),
  text: storableText(cause),
  body: { kind: 'notice', code },
});

export const putNotice = (chat: Chat, notice: Notice) => putMessage(chat, noticeDraft(notice));

/** Open requests become history, and open tool calls are marked unfinished. */
export async function closeOpenMessages(chat: Chat, ...kinds: MessageBody['kind'][]) {
  for (const message of await readOpenMessages(chat.tx.db, chat.session.id)) {
    if (kinds.includes(message.body.kind)) await putMessage(chat, { ...message, body: closed(message.body) });
  }
}

/** The code of the chat's last notice, if that stands after the start of its latest turn. */
export async function noticeSinceTurnBegan(db: Db, session: { id: string; turnPosition: number }) {
  const notice = await readLast(db, session.id, { kind: 'notice' }, session.turnPosition);
  return notice?.body.kind === 'notice' ? notice.body.code : null;
}
