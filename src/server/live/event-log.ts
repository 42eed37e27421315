import { sql } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import type { ConnectionTurns } from '../db/connection-turns';
import type { Db } from '../db/database';
import { isDeadlock } from '../db/failure';
import { events, streams } from '../db/schema/live';
import { Hub } from './hub';
import { Pruner } from './pruner';
import type { SignalName, Signals } from './signal';
import type { Stream } from './stream';

/** A subscriber further behind than this gets a snapshot. */
export const RETAINED_EVENTS = 500;

const DEADLOCK_ATTEMPTS = 8;

/** One change: its writes, events and signals commit together or not at all. */
export interface Tx {
  db: Db;
  now: Date;
  emit<Event>(stream: Stream<Event>, event: Event): void;
  raise<Name extends SignalName>(name: Name, signal: Signals[Name]): void;
  /** Runs once per key, after the work and its signals, however often it was asked for. */
  beforeCommit(key: string, run: () => Promise<void>): void;
}

type Handlers<Extra extends unknown[], Result> = {
  [Name in SignalName]?: ((signal: Signals[Name], ...extra: Extra) => Result)[];
};

interface Batch {
  stream: Stream<unknown>;
  payloads: unknown[];
}

export class EventLog {
  readonly hub = new Hub();
  private readonly duringHandlers: Handlers<[Tx], Promise<void>> = {};
  private readonly afterHandlers: Handlers<[], void> = {};
  private readonly pruner: Pruner;

  constructor(
    readonly db: Db,
    private readonly clock: Clock,
    readonly turns: ConnectionTurns,
  ) {
    this.pruner = new Pruner(db, clock);
  }

  /** Handles a signal inside the transaction that raised it, once that transaction's own work is done. */
  during<Name extends SignalName>(name: Name, handler: (signal: Signals[Name], tx: Tx) => Promise<void>) {
    Object.assign(this.duringHandlers, { [name]: [...(this.duringHandlers[name] ?? []), handler] });
  }

  /** Hears of a signal after its commit. A crash can lose this, so what it starts must follow from stored state. */
  after<Name extends SignalName>(name: Name, handler: (signal: Signals[Name]) => void) {
    Object.assign(this.afterHandlers, { [name]: [...(this.afterHandlers[name] ?? []), handler] });
  }

  /** A change that reaches from one task to others can deadlock. It is then run again, so `work` only writes to `tx`. */
  async commit<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.turns.change(() => this.tryCommit(work));
      } catch (error) {
        if (attempt === DEADLOCK_ATTEMPTS || !isDeadlock(error)) throw error;
      }
    }
  }

  private async tryCommit<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    const batches = new Map<string, Batch>();
    const reactions: (() => Promise<void>)[] = [];
    const finishers = new Map<string, () => Promise<void>>();
    const broadcasts: (() => void)[] = [];
    const announcements: (() => void)[] = [];

    const result = await this.db.transaction(async (db) => {
      const tx: Tx = {
        db,
        now: this.clock.now(),
        emit(stream, event) {
          const batch = batches.get(stream.id) ?? { stream, payloads: [] };
          batch.payloads.push(event);
          batches.set(stream.id, batch);
        },
        raise: (name, signal) => {
          for (const handle of this.duringHandlers[name] ?? []) reactions.push(() => handle(signal, tx));
          for (const handle of this.afterHandlers[name] ?? []) announcements.push(() => handle(signal));
        },
        beforeCommit: (key, run) => void finishers.set(key, run),
      };
      const value = await work(tx);
      for (const react of reactions) await react();
      for (const finish of finishers.values()) await finish();

      const heads = await append(db, [...batches.values()]);
      for (const [id, { payloads }] of batches) {
        const first = (heads.get(id) ?? 0) - payloads.length + 1;
        payloads.forEach((event, index) => {
          broadcasts.push(() => this.hub.broadcast(id, { type: 'event', cursor: first + index, event }));
        });
      }
      return value;
    });

    for (const tell of [...broadcasts, ...announcements]) tell();
    await this.pruner.count(broadcasts.length);
    return result;
  }
}

/**
 * The row lock on a stream holds until commit, so sequence order is commit order. Streams are locked last and in one
 * order, so two changes cannot deadlock on them. Returns their new heads.
 */
async function append(db: Db, batches: Batch[]) {
  if (batches.length === 0) return new Map<string, number>();
  const given = batches.map(({ stream: { id, projectId }, payloads }) => ({ id, project_id: projectId, payloads }));
  const heads = await db.execute<{ id: string; head: string }>(sql`
    with given as (
      select *, jsonb_array_length(payloads) as count
      from jsonb_to_recordset(${JSON.stringify(given)}::text::jsonb) as given(id text, project_id text, payloads jsonb)
    ), moved as (
      insert into ${streams} (id, project_id, head) select id, project_id, count from given order by id
      on conflict (id) do update set head = streams.head + excluded.head
      returning id, head
    ), added as (
      insert into ${events} (project_id, stream_id, sequence, payload)
      select project_id, id, head - count + place, payload
      from moved join given using (id), jsonb_array_elements(payloads) with ordinality as each(payload, place)
    )
    select * from moved
  `);
  return new Map(heads.map(({ id, head }) => [id, Number(head)]));
}
