import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import type { WaitingWork } from '@/domain/capacity';
import type { Db } from '../db/database';
import { slotQueues } from '../db/schema/capacity';
import type { EventLog } from '../live/event-log';
import { projectStream } from '../live/stream';
import { Reconciler } from '../reconciler';
import type { Slots } from './slots';

/** Changes within this time go out as one, and a shorter wait is never told. */
const COALESCE_MS = 200;

export async function readSlotQueue(db: Db, projectId: string) {
  const [row] = await db.select().from(slotQueues).where(eq(slotQueues.projectId, projectId));
  return row?.queue ?? [];
}

/** Tells each project which of its work waits for a slot. It commits nothing while nobody waits. */
export class QueuePublisher {
  /** As stored, by project. An empty queue has no entry. */
  private readonly published = new Map<string, WaitingWork[]>();
  private readonly alarm: Alarm;
  private readonly reconciler: Reconciler;
  private isClosed = false;

  constructor(private readonly deps: { log: EventLog; clock: Clock; logger: Logger; slots: Slots }) {
    this.alarm = new Alarm(deps.clock);
    this.reconciler = new Reconciler(deps, 'Could not publish the queue for slots', () => this.publish());
  }

  /** What an earlier server told is corrected first. */
  async start() {
    const { log, slots } = this.deps;
    for (const { projectId, queue } of await log.db.select().from(slotQueues)) this.published.set(projectId, queue);
    slots.onChange(() => this.publishSoon());
    this.publishSoon();
  }

  close() {
    this.isClosed = true;
    this.alarm.clear();
    return this.reconciler.close();
  }

  private publishSoon() {
    if (this.isClosed || this.alarm.isSet) return;
    if (this.deps.slots.isAnyWaiting || this.published.size > 0)
      this.alarm.set(COALESCE_MS, () => this.reconciler.schedule('queue'));
  }

  private async publish() {
    const waiting = this.deps.slots.listWaiting();
    for (const projectId of new Set([...this.published.keys(), ...waiting.map((each) => each.projectId)])) {
      const queue = waiting.filter((each) => each.projectId === projectId).map(({ work }) => work);
      if (isDeepStrictEqual(queue, this.published.get(projectId))) continue;
      await this.store(projectId, queue);
      if (queue.length > 0) this.published.set(projectId, queue);
      else this.published.delete(projectId);
      // The last waiter may have left meanwhile, when there seemed to be nothing to correct.
      this.publishSoon();
    }
  }

  private store(projectId: string, queue: WaitingWork[]) {
    return this.deps.log.commit(async (tx) => {
      await tx.db.delete(slotQueues).where(eq(slotQueues.projectId, projectId));
      if (queue.length > 0) await tx.db.insert(slotQueues).values({ projectId, queue });
      tx.emit(projectStream(projectId), { type: 'slot_queue.put', slotQueue: queue });
    });
  }
}
