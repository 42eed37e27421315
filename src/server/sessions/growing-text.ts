import { asc, sql } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import type { MessageDraft } from '@/domain/message';
import { among } from '../db/among';
import { messages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import type { EventLog, Tx } from '../live/event-log';
import { chatStream } from '../live/stream';
import type { Claim } from './chat';

const GROUP_COMMIT_MS = 200;

/** A stored message's longer text. Subscribers get only the part from `offset` on. */
export interface Extension {
  claim: Claim;
  draft: MessageDraft;
  offset: number;
}

/** The guard of `lockClaimed`, for many chats at once: an extension whose claim no longer holds is dropped. */
async function extendMessages(tx: Tx, extensions: Extension[]) {
  const taskIds = extensions.map(({ claim }) => claim.taskId);
  await tx.db
    .select({ id: tasks.id })
    .from(tasks)
    .where(among(tasks.id, taskIds))
    .orderBy(asc(tasks.id))
    .for('no key update');
  const given = extensions.map(({ claim: { generation }, draft: { id, text } }) => ({ id, text, generation }));
  const stored = await tx.db.execute<{ id: string }>(sql`
    update ${messages} set text = given.text
    from json_to_recordset(${JSON.stringify(given)}::text::json) as given(id text, text text, generation int)
    where ${messages.id} = given.id
      and given.generation = (select generation from ${sessions} where ${sessions.id} = ${messages.sessionId})
    returning ${messages.id}
  `);
  const storedIds = new Set(stored.map(({ id }) => id));
  for (const { claim, draft, offset } of extensions.filter(({ draft }) => storedIds.has(draft.id))) {
    const span = { messageId: draft.id, offset, text: draft.text.slice(offset) };
    tx.emit(chatStream(claim), { type: 'message.extended', span });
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
    return this.log.commit((tx) => extendMessages(tx, extensions));
  }
}
