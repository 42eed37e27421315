import type { Logger } from 'pino';
import { type Clock, systemClock, within } from '@/common/clock';
import { RepeatingWork } from '@/common/repeating-work';
import type { EventLog } from '../live/event-log';
import { type DueChat, indexBatch, listDueChats, markIndexed } from './index-chat';

const SWEEP_MS = 30_000;
/** How long a search waits for the index. It only paces work, so it goes by real time. */
const LONGEST_WAIT_MS = 1000;

/**
 * Keeps the search index up with the transcripts, from outside: whatever stores a message knows nothing of it. Chats
 * that are not in a turn are swept now and then, and a search first has the rest done.
 */
export class SearchIndexer {
  private readonly sweeps: RepeatingWork;
  /** Resolves with whether the last round succeeded. */
  private rounds = Promise.resolve(true);
  private waitingRound: { includesRunning: boolean } | null = null;
  private roundBeganAt: number | null = null;

  constructor(private readonly deps: { log: EventLog; clock: Clock; logger: Logger }) {
    this.sweeps = new RepeatingWork(deps.clock, SWEEP_MS, async () => void this.askForRound(false));
  }

  /** The first round finds what an upgrade, a restored backup or a crash has left. */
  start() {
    void this.askForRound(false);
    this.sweeps.start();
  }

  /** Whether all that was stored before this call is in the index. If that takes long, it goes on in the background. */
  async catchUp() {
    const hasRunForMs = this.roundBeganAt === null ? 0 : performance.now() - this.roundBeganAt;
    return within(systemClock, Math.max(0, LONGEST_WAIT_MS - hasRunForMs), this.askForRound(true), () => false);
  }

  async close() {
    await this.sweeps.close();
    await this.rounds;
  }

  /** Those who ask while a round is under way share the next one. */
  private askForRound(includesRunning: boolean) {
    if (this.waitingRound) {
      this.waitingRound.includesRunning ||= includesRunning;
    } else {
      const round = { includesRunning };
      this.waitingRound = round;
      this.rounds = this.rounds.then(() => this.runRound(round));
    }
    return this.rounds;
  }

  private async runRound(round: { includesRunning: boolean }) {
    this.waitingRound = null;
    if (this.sweeps.isClosed) return false;
    this.roundBeganAt = performance.now();
    try {
      for (const chat of await listDueChats(this.deps.log.db, round)) await this.indexChat(chat);
      return !this.sweeps.isClosed;
    } catch (error) {
      this.deps.logger.warn({ err: error }, 'Could not update the search index, and will try again');
      return false;
    } finally {
      this.roundBeganAt = null;
    }
  }

  private async indexChat(chat: DueChat) {
    const { log } = this.deps;
    let reached = chat.indexedPosition;
    while (reached < chat.lastPosition) {
      if (this.sweeps.isClosed) return;
      reached = await log.commit(({ db }) => indexBatch(db, chat, reached));
    }
    await markIndexed(log.db, chat);
  }
}
