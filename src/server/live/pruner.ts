import { lt, lte, sql } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import type { Db } from '../db/database';
import { events, requests } from '../db/schema/live';

/** Counted over all streams. Pruning loses nothing: a subscriber whose events are gone gets a snapshot instead. */
export const KEPT_EVENTS = 5000;
export const EVENTS_BETWEEN_PRUNINGS = 1000;
export const REQUEST_KEY_MS = 30 * 24 * 3_600_000;

/** Drops old events and request keys, at the pace at which new events come. */
export class Pruner {
  /** Starts at 0, so that a server that never runs for long prunes too. */
  private eventsUntilDue = 0;

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  /** Never fails: it follows a commit that has succeeded, and the next pruning makes up for this one. */
  async count(newEvents: number) {
    this.eventsUntilDue -= newEvents;
    if (this.eventsUntilDue >= 0) return;
    this.eventsUntilDue = EVENTS_BETWEEN_PRUNINGS;
    await this.prune().catch(() => {});
  }

  private async prune() {
    const newest = sql`(select max(${events.ordinal}) from ${events})`;
    await this.db.delete(events).where(lte(events.ordinal, sql`${newest} - ${KEPT_EVENTS}`));
    await this.db.delete(requests).where(lt(requests.createdAt, new Date(this.clock.now().getTime() - REQUEST_KEY_MS)));
  }
}
