import { and, asc, desc, eq, gt, lte, ne, sql } from 'drizzle-orm';
import { among } from '../db/among';
import type { Db } from '../db/database';
import { insertMany } from '../db/insert-many';
import { searchEntries } from '../db/schema/search';
import { messages, sessions } from '../db/schema/sessions';
import { textKeys, timeKeys } from './index-keys';
import { searchedText } from './searched-text';

/** A batch is full at either of these. Everyone else may have to wait for the database while one is stored. */
const BATCH_MESSAGES = 100;
const BATCH_BYTES = 30_000;

const kind = sql`messages.body->>'kind'`;
const textBytes = sql<number>`octet_length(${searchedText})`;

/** Text only ever grows, so its length tells whether its entry is up to date. */
const needsIndexing = sql`${textBytes} is distinct from
  (select text_bytes from search_entries where message_id = messages.id)`;

/**
 * The position up to which no text can grow any more. With a live agent, what it said last before its latest turn is
 * not counted in, as the end of that may be stored after the turn began.
 */
const finalPosition = sql<number>`case when not sessions.has_runtime then sessions.last_position else coalesce((
  select position - 1 from messages
  where session_id = sessions.id and position < sessions.turn_position and ${kind} in ('agent', 'thought')
  order by position desc limit 1), 0) end`;

export type DueChat = Awaited<ReturnType<typeof listDueChats>>[number];

/** The chats that are ahead of the index, newest first. It follows from stored rows alone, so a crash loses nothing. */
export function listDueChats(db: Db, { includesRunning }: { includesRunning: boolean }) {
  const hasNews = sql`exists (
    select from messages
    where session_id = sessions.id and position > sessions.indexed_position and ${needsIndexing})`;
  return db
    .select({
      id: sessions.id,
      indexedPosition: sessions.indexedPosition,
      lastPosition: sessions.lastPosition,
      finalPosition,
    })
    .from(sessions)
    .where(
      and(
        sql`${sessions.indexedPosition} < ${sessions.lastPosition}`,
        includesRunning ? undefined : ne(sessions.state, 'running'),
        sql`case when ${finalPosition} > ${sessions.indexedPosition} then true else ${hasNews} end`,
      ),
    )
    .orderBy(desc(sessions.createdAt));
}

/** Indexes the chat's next messages after a position. Returns the position that it reached. Call it in a transaction. */
export async function indexBatch(db: Db, chat: DueChat, after: number) {
  const inRange = and(gt(messages.position, after), lte(messages.position, chat.lastPosition));
  const due = await db
    .select({ id: messages.id, position: messages.position, textBytes })
    .from(messages)
    .where(and(eq(messages.sessionId, chat.id), inRange, needsIndexing))
    .orderBy(asc(messages.position))
    .limit(BATCH_MESSAGES);
  const batch: typeof due = [];
  let bytes = 0;
  for (const message of due) {
    if (bytes >= BATCH_BYTES) break;
    batch.push(message);
    bytes += message.textBytes;
  }
  const last = batch.at(-1);
  if (!last) return chat.lastPosition;
  await storeEntries(
    db,
    batch.map(({ id }) => id),
  );
  return batch.length === due.length && due.length < BATCH_MESSAGES ? chat.lastPosition : last.position;
}

async function storeEntries(db: Db, messageIds: string[]) {
  const { id, projectId, position, createdAt } = messages;
  // The lock keeps them from being deleted before their entries are in. It does not hold up their text.
  const rows = await db
    .select({ messageId: id, projectId, position, text: searchedText, createdAt, textBytes })
    .from(messages)
    .where(among(id, messageIds))
    .for('key share');
  const entries = rows.map(({ text, createdAt, ...row }) => ({
    ...row,
    saidAt: createdAt.getTime(),
    keys: [...textKeys(row.projectId, text), ...timeKeys(createdAt.getTime())],
  }));
  const replace = sql`on conflict (message_id) do update set text_bytes = excluded.text_bytes, keys = excluded.keys`;
  await insertMany(db, searchEntries, entries, replace);
  // GIN keeps new keys in a list that every search reads whole, until a vacuum, which may be far off, files them.
  await db.execute(sql`select gin_clean_pending_list('search_entries_keys_index')`);
}

/** The messages up to the chat's final position are never looked at again. */
export async function markIndexed(db: Db, { id, indexedPosition, finalPosition }: DueChat) {
  if (finalPosition <= indexedPosition) return;
  const isUnchanged = and(eq(sessions.id, id), eq(sessions.indexedPosition, indexedPosition));
  await db.update(sessions).set({ indexedPosition: finalPosition }).where(isUnchanged);
}
