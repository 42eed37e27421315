import { systemClock, within } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';

/** Room for a page’s queries on a busy machine. It only paces work, so it goes by real time. */
const LONGEST_YIELD_MS = 80;

/**
 * The embedded database has one connection, which serves its callers in the order they came. When many tasks start,
 * each query of a person's request would wait behind all their changes. So changes go one at a time, and each first
 * lets the requests finish that are being read.
 */
export class ConnectionTurns {
  private readonly changes = new KeyedQueue();
  private readonly reads = new Set<Promise<void>>();

  constructor(private readonly hasOneConnection: boolean) {}

  /** Returns the function that ends the read. */
  beginRead() {
    let resolve = () => {};
    const ended = new Promise<void>((done) => {
      resolve = done;
    });
    this.reads.add(ended);
    return () => {
      this.reads.delete(ended);
      resolve();
    };
  }

  change<Result>(work: () => Promise<Result>) {
    if (!this.hasOneConnection) return work();
    return this.changes.run('change', async () => {
      if (this.reads.size > 0) await within(systemClock, LONGEST_YIELD_MS, Promise.all(this.reads), () => []);
      return work();
    });
  }
}
