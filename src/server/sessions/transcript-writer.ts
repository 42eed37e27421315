import type { Logger } from 'pino';
import type { TextSpan } from '@/domain/live';
import type { MessageDraft } from '@/domain/message';
import { Alarm, type Clock } from '../clock';
import { isRejectedValue } from '../db/failure';
import { Lanes } from '../lanes';
import type { EventLog } from '../live/event-log';
import { chatStream } from '../live/stream';
import { type Chat, type Claim, lockClaimed } from './chat';
import { GrowingText } from './growing-text';
import { extendMessage, noticeDraft, putMessage } from './transcript';

const RETRY_MS = 1000;
const STEP = 'step ';

type Write = (chat: Chat) => Promise<unknown>;

/** A message that is still growing. */
export interface StreamingText {
  draft: MessageDraft;
  /** How much of its text is committed; null until the message itself is. */
  stored: number | null;
}

/**
 * A runtime's one way into the database. Writes commit in groups, in order, and only while the runtime's claim holds.
 * Text is broadcast at once and stored with the next group. A group that fails is kept and tried again.
 */
export class TranscriptWriter {
  private pending = new Map<string, Write>();
  private readonly unstored = new Set<StreamingText>();
  private readonly lane = new Lanes();
  private readonly nextCommit: Alarm;
  private readonly growing: GrowingText;
  private readonly withdrawTails: () => void;
  private isClosed = false;
  private steps = 0;

  constructor(
    private readonly deps: { log: EventLog; clock: Clock; logger: Logger },
    private readonly claim: Claim,
  ) {
    this.nextCommit = new Alarm(deps.clock);
    this.growing = GrowingText.of(deps);
    this.withdrawTails = deps.log.hub.provideTails(chatStream(claim).id, () => [...this.unstored].map(tailOf));
  }

  /** Adds a write to the next group. A later one with the same key replaces it, and keeps its place. */
  write(key: string, write: Write) {
    if (this.isClosed) return;
    this.pending.set(key, write);
    if (!this.nextCommit.isSet) this.nextCommit.set(this.growing.msUntilDue(), () => this.flush());
  }

  append(message: StreamingText, text: string) {
    if (this.isClosed) return;
    const span = { messageId: message.draft.id, offset: message.draft.text.length, text };
    const draft = { ...message.draft, text: message.draft.text + text };
    message.draft = draft;
    this.unstored.add(message);
    this.deps.log.hub.broadcast(chatStream(this.claim).id, { type: 'text', span });
    this.write(draft.id, (chat) =>
      message.stored === null ? putMessage(chat, draft) : extendMessage(chat, draft, message.stored),
    );
    // Readers can place text only once its message exists.
    if (span.offset === 0) void this.flush();
  }

  /** Commits a change of state now, after everything written before it. */
  commit(write: Write) {
    this.write(`${STEP}${this.steps++}`, write);
    return this.flush();
  }

  flush() {
    return this.lane.run('commit', () => this.commitGroup());
  }

  /** Stores what it still can, and takes no more. */
  async close() {
    this.isClosed = true;
    await this.flush();
    this.unstored.clear();
    this.withdrawTails();
  }

  /** A write that the database will never take must not hold up the rest: it alone gives way to a notice. */
  private async store(writes: Write[], mayMove = true) {
    try {
      await this.deps.log.commit(async (tx) => {
        const chat = await lockClaimed(tx, this.claim, { mayMove });
        for (const write of writes) if (chat?.session.generation === this.claim.generation) await write(chat);
      });
    } catch (error) {
      if (!isRejectedValue(error)) throw error;
      if (writes.length > 1) for (const write of writes) await this.store([write]);
      else await this.store([(chat) => putMessage(chat, noticeDraft({ code: 'output_dropped' }))]);
    }
  }

  private async commitGroup() {
    this.nextCommit.clear();
    const group = this.pending;
    if (group.size === 0) return;
    this.pending = new Map();
    const lengths = [...this.unstored].map((message) => ({ message, length: message.draft.text.length }));
    const extensions = [...this.unstored].flatMap(({ draft, stored }) =>
      stored !== null && group.has(draft.id) ? { claim: this.claim, draft, offset: stored } : [],
    );
    const mayMove = [...group.keys()].some((key) => key.startsWith(STEP));
    try {
      if (extensions.length === group.size) await this.growing.store(extensions);
      else await this.store([...group.values()], mayMove);
    } catch (error) {
      this.deps.logger.error(
        { err: (error as Error).cause ?? error, sessionId: this.claim.id },
        'Could not store the agent’s output',
      );
      this.pending = new Map([...group, ...this.pending]);
      if (!this.isClosed) this.nextCommit.set(RETRY_MS, () => this.flush());
      return;
    }
    for (const { message, length } of lengths) {
      message.stored = length;
      if (length === message.draft.text.length) this.unstored.delete(message);
    }
  }
}

function tailOf({ draft, stored }: StreamingText): TextSpan {
  return { messageId: draft.id, offset: stored ?? 0, text: draft.text.slice(stored ?? 0) };
}
