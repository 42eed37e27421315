import { isDeepStrictEqual } from 'node:util';
import { and, asc, eq, isNotNull, sql } from 'drizzle-orm';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { RepeatingWork } from '@/common/repeating-work';
import { isPast, reviewWait } from '@/domain/usage-limit';
import { sessions } from '../db/schema/sessions';
import { usageLimits } from '../db/schema/usage-limits';
import type { EventLog } from '../live/event-log';
import { Reconciler } from '../reconciler';
import type { Chat } from '../sessions/chat';
import { limitView, readLimit, setLimitWait } from '../sessions/limit-hold';
import { claimRetry } from './account-limits';
import { goOn, lockChat } from './waits';

/** One long timer would run late on a machine that sleeps. */
const SWEEP_MS = 15_000;

/** Lets waiting chats go on when their time comes or their limit lifts. It goes by stored rows alone. */
export class LimitTimer {
  private readonly ticks: RepeatingWork;
  private readonly sweeps: Reconciler;

  constructor(private readonly deps: { log: EventLog; clock: Clock; logger: Logger }) {
    this.sweeps = new Reconciler(deps, 'Could not continue the chats that wait for a usage limit', () => this.sweep());
    this.ticks = new RepeatingWork(deps.clock, SWEEP_MS, async () => this.requestSweep());
    deps.log.after('usage_limit_changed', () => this.requestSweep());
  }

  start() {
    this.ticks.start();
    this.requestSweep();
  }

  /** Resolves once the sweeps that have fallen due are over. */
  async drain() {
    await this.ticks.drain();
    await this.sweeps.drain();
  }

  async close() {
    await this.ticks.close();
    await this.sweeps.close();
  }

  private requestSweep() {
    this.sweeps.schedule('all');
  }

  private async sweep() {
    const { log, clock, logger } = this.deps;
    const waiting = await log.db
      .select({ taskId: sessions.taskId, sessionId: sessions.id, wait: sessions.limitWait, limit: usageLimits })
      .from(sessions)
      .leftJoin(
        usageLimits,
        and(eq(usageLimits.projectId, sessions.projectId), eq(usageLimits.account, sql`${sessions.account}->>'key'`)),
      )
      .where(isNotNull(sessions.limitWait))
      .orderBy(asc(sessions.ordinal));
    for (const { wait, limit, ...address } of waiting) {
      if (!wait || isDeepStrictEqual(wait, reviewWait(wait, limit && limitView(limit), clock.now()))) continue;
      await log
        .commit(async (tx) => {
          const chat = await lockChat(tx, address);
          if (chat) await review(chat);
        })
        // One chat's failure must not keep the others waiting. The next sweep tries it again.
        .catch((error) => logger.error({ err: error, ...address }, 'Could not continue a chat after a usage limit'));
    }
  }
}

/** Decides again under the task's lock, since a person may have been first. */
async function review(chat: Chat) {
  const { tx, session } = chat;
  const wait = session.limitWait;
  if (!wait) return;
  const limit = await readLimit(tx.db, session);
  const next = reviewWait(wait, limit ? limitView(limit) : null, tx.now);
  if (next !== 'over') return setLimitWait(chat, next);
  const isGuess = wait.status === 'held' && limit?.resetsAt === null;
  if (isGuess && !(await claimRetry(tx, limit))) return;
  const isUsedUp = wait.status === 'scheduled' && isPast(wait.continuesAt, tx.now);
  await goOn(chat, isUsedUp ? null : wait);
}
