import { eq } from 'drizzle-orm';
import { extendText, type TextSpan } from '@/domain/live';
import type { Db } from '../db/database';
import { messagePieces, messages } from '../db/schema/sessions';

const span = { messageId: messagePieces.messageId, offset: messagePieces.start, text: messagePieces.text };

const textWith = (pieces: TextSpan[], { id, text }: { id: string; text: string }) =>
  pieces
    .filter(({ messageId }) => messageId === id)
    .sort((a, b) => a.offset - b.offset)
    .reduce(extendText, text);

/** The same rows of a chat, with all that is stored of a message that is still growing. */
export async function withPieces<Row extends { id: string; text: string }>(db: Db, sessionId: string, rows: Row[]) {
  const pieces = await db.select(span).from(messagePieces).where(eq(messagePieces.sessionId, sessionId));
  return rows.map((row) => ({ ...row, text: textWith(pieces, row) }));
}

/** Moves a chat's pieces into their messages. The caller holds the task's lock, without which no piece is added. */
export async function joinPieces(db: Db, sessionId: string) {
  const pieces = await db.delete(messagePieces).where(eq(messagePieces.sessionId, sessionId)).returning(span);
  for (const id of new Set(pieces.map(({ messageId }) => messageId))) {
    const [message] = await db
      .select({ id: messages.id, text: messages.text })
      .from(messages)
      .where(eq(messages.id, id));
    if (message)
      await db
        .update(messages)
        .set({ text: textWith(pieces, message) })
        .where(eq(messages.id, id));
  }
}
