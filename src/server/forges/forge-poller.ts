import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import type { ForgeProblem } from '@/domain/forge';
import type { Db } from '../db/database';
import { forges } from '../db/schema/forges';
import type { EventLog } from '../live/event-log';
import { ForgeError } from './forge-error';
import { isWaiting } from './forge-problems';
import type { ForgeRow } from './forge-rows';
import type { Forges } from './forges';
import { KeyedThrottle } from './keyed-throttle';
import { findLinkedRepository, type LinkedRepository, repositoriesOn } from './linked-repositories';
import { storePollFailure } from './poll-failures';

export type { LinkedRepository };

export const POLL_INTERVAL_MS = 60_000;
export const FIRST_POLL_MS = 2000;
export const LONGEST_BACKOFF_MS = 10 * 60_000;
export const WEBHOOK_PAUSE_MS = 5000;

/** Has each repository on a forge read at an interval, and when `forge_poll_due` is raised for it. */
export class ForgePoller {
  private readonly alarm: Alarm;
  private readonly webhooks: KeyedThrottle;
  private readonly queue = new KeyedQueue();
  /** When each forge that has a problem was last tried. */
  private readonly triedAt = new Map<string, number>();
  private isClosed = false;

  constructor(
    private readonly deps: { db: Db; log: EventLog; clock: Clock; logger: Logger; forges: Forges },
    /** Run in order. One that fails does not keep the others from running. */
    private readonly readers: ((repository: LinkedRepository) => Promise<void>)[],
  ) {
    this.alarm = new Alarm(deps.clock);
    this.webhooks = new KeyedThrottle(deps.clock, WEBHOOK_PAUSE_MS, (repositoryId) => {
      void this.enqueue(`due ${repositoryId}`, () =>
        deps.log.commit(async (tx) => tx.raise('forge_poll_due', { repositoryId })),
      );
    });
    deps.log.after('forge_poll_due', ({ repositoryId }) => void this.pollNow(repositoryId));
  }

  /** Resolves once a poll that began after this call is over. It never rejects. */
  pollNow(repositoryId: string) {
    return this.enqueue(repositoryId, () => this.poll(repositoryId));
  }

  /** For a webhook. However many come, they raise `forge_poll_due` only once in a few seconds. */
  markDue(repositoryId: string) {
    this.webhooks.ask(repositoryId);
  }

  /** Polls each of a forge's repositories, side by side. */
  async pollForge(forgeId: string) {
    const linked = await repositoriesOn(this.deps.db, forgeId);
    await Promise.all(linked.map(({ repositoryId }) => this.pollNow(repositoryId)));
  }

  /** Starts those polls, and waits for none of them. */
  catchUp(forgeId: string) {
    void this.enqueue(`catch up ${forgeId}`, () => this.startPolls(forgeId));
  }

  start() {
    void this.enqueue('key', () => this.deps.forges.findUnreadableTokens());
    this.scheduleRound(FIRST_POLL_MS);
  }

  drain() {
    return this.queue.drain();
  }

  close() {
    this.isClosed = true;
    this.alarm.clear();
    this.webhooks.close();
    return this.drain();
  }

  private enqueue(key: string, work: () => Promise<void>) {
    return this.queue.runOrJoin(key, async () => {
      try {
        if (!this.isClosed) await work();
      } catch (error) {
        this.report(error, key);
      }
    });
  }

  /** A forge's failure is on screen, and would fill the log every minute. */
  private report(error: unknown, id: string) {
    if (this.isClosed || error instanceof ForgeError) return;
    this.deps.logger.error({ err: error, id }, 'A forge could not be polled');
  }

  private scheduleRound(milliseconds: number) {
    this.alarm.set(milliseconds, () => {
      this.scheduleRound(POLL_INTERVAL_MS);
      void this.enqueue('round', async () => {
        for (const forge of await this.deps.db.select().from(forges)) {
          void this.enqueue(forge.id, () => this.visit(forge));
        }
      });
    });
  }

  /** While a forge has a problem, one request stands for all its repositories. Once that succeeds, all are polled. */
  private async visit({ id, projectId, problem }: ForgeRow) {
    if (problem) {
      if (!this.isTimeToRetry(id, problem)) return;
      this.triedAt.set(id, this.deps.clock.now().getTime());
      await this.deps.forges.call({ projectId, userId: null }, id, (client) => client.account());
    }
    this.triedAt.delete(id);
    await this.startPolls(id);
  }

  /** The pause is half as long as the problem has lasted, unless the forge said when to come back. */
  private isTimeToRetry(forgeId: string, problem: ForgeProblem) {
    const now = this.deps.clock.now();
    if (problem.retryAt) return !isWaiting(problem, now);
    const pause = Math.min((now.getTime() - Date.parse(problem.since)) / 2, LONGEST_BACKOFF_MS);
    return now.getTime() - (this.triedAt.get(forgeId) ?? 0) >= pause;
  }

  private async startPolls(forgeId: string) {
    for (const { repositoryId } of await repositoriesOn(this.deps.db, forgeId)) void this.pollNow(repositoryId);
  }

  private async poll(repositoryId: string) {
    const repository = await findLinkedRepository(this.deps.db, repositoryId);
    if (!repository) return;
    let failure: string | null = null;
    for (const read of this.readers) {
      try {
        await read(repository);
      } catch (error) {
        this.report(error, repositoryId);
        failure ??=
          error instanceof ForgeError ? error.message : 'Something went wrong. The server’s log has the details.';
      }
      if (this.isClosed) return;
    }
    await storePollFailure(this.deps.log, repository, failure);
  }
}
