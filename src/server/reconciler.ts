import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';

const RETRY_MS = 1000;

/**
 * Makes the world match a stored row: one id at a time, and again after a failure. A change only says that an id is
 * due, so `reconcile` reads the row itself, and must be safe to repeat.
 */
export class Reconciler {
  private readonly queue = new KeyedQueue();
  private isClosed = false;

  constructor(
    private readonly deps: { clock: Clock; logger: Logger },
    /** What the log says when `reconcile` fails. */
    private readonly failure: string,
    private readonly reconcile: (id: string) => Promise<void>,
  ) {}

  schedule(id: string) {
    if (this.isClosed) return;
    this.queue
      .run(id, () => this.reconcile(id))
      .catch((error) => {
        this.deps.logger.error({ err: error, id }, this.failure);
        this.deps.clock.after(RETRY_MS, () => this.schedule(id));
      });
  }

  /** Runs other work on an id, after all that is scheduled for it so far, and before all that comes later. */
  exclusively<Result>(id: string, work: () => Promise<Result>) {
    return this.queue.run(id, work);
  }

  drain() {
    return this.queue.drain();
  }

  close() {
    this.isClosed = true;
    return this.drain();
  }
}
