import { asc, sql } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import type { TextSpan } from '@/domain/live';
import { among } from '../db/among';
import { messagePieces, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import type { EventLog, Tx } from '../live/event-log';
import { chatStream } from '../live/stream';
import type { Claim } from './chat';

const GROUP_COMMIT_MS = 200;

/** What a stored message has gained. */
export interface Extension {
  claim: Claim;
  span: TextSpan;
}

/** The guard of `lockClaimed`, for many chats at once: an extension whose claim no longer holds is dropped. */
async function storePieces(tx: Tx, extensions: Extension[]) {
  const taskIds = extensions.map(({ claim }) => claim.taskId);
  await tx.db
    .select({ id: tasks.id })
    .from(tasks)
    .where(among(tasks.id, taskIds))
    .orderBy(asc(tasks.id))
    .for('no key update');
  const given = extensions.map(({ claim, span }) => ({
    session_id: claim.id,
    generation: claim.generation,
    message_id: span.messageId,
    start: span.offset,
    text: span.text,
  }));
  // A commit whose reply was lost is tried again, with the same start and perhaps more text.
  const stored = await tx.db.execute<{ message_id: string }>(sql`
    insert into ${messagePieces} (project_id, session_id, message_id, start, text)
    select ${sessions.projectId}, session_id, message_id, start, text
    from json_to_recordset(${JSON.stringify(given)}::text::json)
      as given(session_id text, generation int, message_id text, start int, text text)
    join ${sessions} on ${sessions.id} = session_id and ${sessions.generation} = given.generation
    on conflict (session_id, message_id, start) do update set text = excluded.text
    returning message_id
  `);
  const storedIds = new Set(stored.map((row) => row.message_id));
  for (const { claim, span } of extensions) {
    if (storedIds.has(span.messageId)) tx.emit(chatStream(claim), { type: 'message.extended', span });
  }
}

const byLog = new WeakMap<EventLog, GrowingText>();

/** Most commits of a streaming chat only lengthen a message. Those of all chats fall due together, and share one. */
export class GrowingText {
  private dueAt = 0;
  private next: { extensions: Extension[]; stored: Promise<void> } | null = null;

  private constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  static of({ log, clock }: { log: EventLog; clock: Clock }) {
    const shared = byLog.get(log) ?? new GrowingText(log, clock);
    byLog.set(log, shared);
    return shared;
  }

  msUntilDue() {
    const now = this.clock.now().getTime();
    if (this.dueAt <= now || this.dueAt > now + GROUP_COMMIT_MS) this.dueAt = now + GROUP_COMMIT_MS;
    return this.dueAt - now;
  }

  store(extensions: Extension[]) {
    this.next ??= { extensions: [], stored: new Promise(setImmediate).then(() => this.commit()) };
    this.next.extensions.push(...extensions);
    return this.next.stored;
  }

  private commit() {
    const extensions = this.next?.extensions ?? [];
    this.next = null;
    return this.log.commit((tx) => storePieces(tx, extensions));
  }
}
