import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { limits } from '@/domain/limits';
import type { TextSpan } from '@/domain/live';
import type { MessageDraft } from '@/domain/message';
import { isRejectedValue } from '../db/failure';
import type { EventLog } from '../live/event-log';
import { chatStream } from '../live/stream';
import { type Chat, type Claim, lockClaimed } from './chat';
import { GrowingText } from './growing-text';
import { joinPieces } from './message-pieces';
import { extendMessage, noticeDraft, putMessage } from './transcript';

const RETRY_MS = 1000;
const STEP = 'step ';

/** A group is full at either of these. Everyone else may have to wait for the database while one is stored. */
const GROUP_WRITES = 10;
const GROUP_CHARACTERS = 200_000;
const LONGEST_REST_MS = 250;

type Write = (chat: Chat) => Promise<unknown>;
type Group = Map<string, { write: Write; characters: number }>;

/** A message that is still growing. */
export interface StreamingText {
  draft: MessageDraft;
  /** How much of its text is committed; null until the message itself is. */
  stored: number | null;
}

/**
 * A runtime's one way into the database. Writes commit in groups, in order, and only while the runtime's claim holds.
 * Text is broadcast at once and stored with the next group: as a piece if the group holds nothing else, and otherwise
 * in its message's row. A group that fails is kept and tried again.
 * Groups are bounded, and an agent that is a full group ahead is made to wait.
 */
export class TranscriptWriter {
  private pending: Group = new Map();
  private readonly unstored = new Set<StreamingText>();
  private readonly lane = new KeyedQueue();
  private readonly nextCommit: Alarm;
  private readonly growing: GrowingText;
  private readonly withdrawTails: () => void;
  private isClosed = false;
  private mayHavePieces = false;
  private steps = 0;
  private onCaughtUp = () => {};

  constructor(
    private readonly deps: { log: EventLog; clock: Clock; logger: Logger },
    private readonly claim: Claim,
  ) {
    this.nextCommit = new Alarm(deps.clock);
    this.growing = GrowingText.of(deps);
    this.withdrawTails = deps.log.hub.provideTails(chatStream(claim).id, () =>
      [...this.unstored].map(tailOf).filter(isWorthStreaming),
    );
  }

  /** Adds a write to the next group. A later one with the same key replaces it, and keeps its place. */
  write(key: string, write: Write, characters = 0) {
    if (this.isClosed) return;
    this.pending.set(key, { write, characters });
    if (!this.nextCommit.isSet) this.nextCommit.set(this.growing.msUntilDue(), () => this.flush());
  }

  append(message: StreamingText, text: string) {
    if (this.isClosed) return;
    const span = { messageId: message.draft.id, offset: message.draft.text.length, text };
    const draft = { ...message.draft, text: message.draft.text + text };
    message.draft = draft;
    this.unstored.add(message);
    if (isWorthStreaming(span)) this.deps.log.hub.broadcast(chatStream(this.claim).id, { type: 'text', span });
    this.write(
      draft.id,
      (chat) => (message.stored === null ? putMessage(chat, draft) : extendMessage(chat, draft, message.stored)),
      draft.text.length,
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
    return this.lane.run('commit', () => this.commitPending());
  }

  /** Resolves once less than a full group waits to be stored. It serves one caller at a time. */
  async caughtUp() {
    if (this.isClosed || !firstGroup(this.pending).isFull) return;
    await new Promise<void>((resolve) => {
      this.onCaughtUp = resolve;
      void this.flush();
    });
  }

  /** Stores what it still can, and takes no more. */
  async close() {
    this.isClosed = true;
    this.onCaughtUp();
    await this.flush();
    this.unstored.clear();
    this.withdrawTails();
  }

  /** A write that the database will never take must not hold up the rest: it alone gives way to a notice. */
  private async store(writes: Write[], mayMove = true) {
    try {
      await this.deps.log.commit(async (tx) => {
        const chat = await lockClaimed(tx, this.claim, { mayMove });
        if (chat && this.mayHavePieces) await joinPieces(tx.db, this.claim.id);
        for (const write of writes) if (chat?.session.generation === this.claim.generation) await write(chat);
      });
      this.mayHavePieces = false;
    } catch (error) {
      if (!isRejectedValue(error)) throw error;
      if (writes.length > 1) for (const write of writes) await this.store([write]);
      else await this.store([(chat) => putMessage(chat, noticeDraft({ code: 'output_dropped' }))]);
    }
  }

  /** Commits what is pending now, group by group. After a full group it leaves the database to others for as long. */
  private async commitPending() {
    this.nextCommit.clear();
    let remaining = this.pending.size;
    while (remaining > 0) {
      const { group, isFull } = firstGroup(this.pending);
      const began = performance.now();
      if (!(await this.commitGroup(group))) return;
      remaining -= group.size;
      if (isFull && !this.isClosed) await sleep(Math.min(performance.now() - began, LONGEST_REST_MS));
      if (!firstGroup(this.pending).isFull) this.onCaughtUp();
    }
  }

  /** False if the group failed, and is pending again. */
  private async commitGroup(group: Group) {
    for (const key of group.keys()) this.pending.delete(key);
    const texts = [...this.unstored].filter(({ draft }) => group.has(draft.id));
    const lengths = texts.map((message) => ({ message, length: message.draft.text.length }));
    const extensions = texts.flatMap((text) => (text.stored === null ? [] : { claim: this.claim, span: tailOf(text) }));
    const onlyExtends = extensions.length === group.size;
    this.mayHavePieces ||= onlyExtends;
    const writes = [...group.values()].map(({ write }) => write);
    const mayMove = [...group.keys()].some((key) => key.startsWith(STEP));
    try {
      if (onlyExtends) await this.growing.store(extensions);
      else await this.store(writes, mayMove);
    } catch (error) {
      this.deps.logger.error(
        { err: (error as Error).cause ?? error, sessionId: this.claim.id },
        'Could not store the agent’s output',
      );
      this.pending = new Map([...group, ...this.pending]);
      if (!this.isClosed) this.nextCommit.set(RETRY_MS, () => this.flush());
      return false;
    }
    for (const { message, length } of lengths) {
      message.stored = length;
      if (length === message.draft.text.length) this.unstored.delete(message);
    }
    return true;
  }
}

function firstGroup(pending: Group) {
  const group: Group = new Map();
  let characters = 0;
  for (const [key, entry] of pending) {
    group.set(key, entry);
    characters += entry.characters;
    if (group.size >= GROUP_WRITES || characters >= GROUP_CHARACTERS) return { group, isFull: true };
  }
  return { group, isFull: false };
}

/** A message that came whole and full reaches readers as it is stored. Hundreds can come in one line. */
const isWorthStreaming = ({ text }: TextSpan) => text.length < limits.messageCharacters;

function tailOf({ draft, stored }: StreamingText): TextSpan {
  return { messageId: draft.id, offset: stored ?? 0, text: draft.text.slice(stored ?? 0) };
}
