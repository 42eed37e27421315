import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Clock } from '../clock';

/** A call that takes longer is taken to be waiting for something, as `tasks.wait` does, and holds nobody up. */
const LONGEST_TURN_MS = 100;
/** After a queued call, its caller rests this many times as long as it took, which leaves the server mostly free. */
const REST_FACTOR = 3;

export interface Call {
  /** Resolves when the call may do its work. */
  awaitTurn(): Promise<void>;
  /** The work is done, though a subscription stays open. */
  endTurn(): void;
  close(): void;
}

interface Caller {
  openCalls: number;
  working: number;
  /** The first of them is working or resting. */
  queue: (() => void)[];
}

/** Lets each caller start a few calls at once. The rest of a burst goes one at a time, so it slows only its sender. */
export class CallQueue {
  private readonly callers = new Map<string, Caller>();

  constructor(private readonly clock: Clock) {}

  /** Of all callers together. */
  get openCalls() {
    return [...this.callers.values()].reduce((sum, { openCalls }) => sum + openCalls, 0);
  }

  get waitingForTurn() {
    return [...this.callers.values()].reduce((sum, { queue }) => sum + queue.length, 0);
  }

  open(callerKey: string): Call {
    const caller = this.callers.get(callerKey) ?? { openCalls: 0, working: 0, queue: [] };
    if (caller.openCalls >= limits.openCalls) {
      throw new AppError(
        'unavailable',
        `You have reached the limit of ${limits.openCalls} open calls and subscriptions. End some, and try again.`,
      );
    }
    this.callers.set(callerKey, caller);
    caller.openCalls++;

    let isOpen = true;
    let endTurn = () => {};
    return {
      awaitTurn: async () => {
        const isQueued = caller.queue.length > 0 || caller.working >= limits.callsAtOnce;
        if (isQueued) await waitInQueue(caller);
        endTurn = this.beginTurn(caller, isQueued);
        if (!isOpen) endTurn();
      },
      endTurn: () => endTurn(),
      close: () => {
        if (!isOpen) return;
        isOpen = false;
        endTurn();
        if (--caller.openCalls === 0) this.callers.delete(callerKey);
      },
    };
  }

  /** Returns the function that ends the turn. */
  private beginTurn(caller: Caller, wasQueued: boolean) {
    const beganAt = performance.now();
    let isOver = false;
    const end = (restMs: number) => {
      if (isOver) return;
      isOver = true;
      cancelTimeout();
      caller.working--;
      if (!wasQueued) return;
      this.clock.after(restMs, () => {
        caller.queue.shift();
        caller.queue[0]?.();
      });
    };
    const cancelTimeout = this.clock.after(LONGEST_TURN_MS, () => end(0));
    caller.working++;
    return () => end((performance.now() - beganAt) * REST_FACTOR);
  }
}

const waitInQueue = ({ queue }: Caller) =>
  new Promise<void>((resolve) => {
    if (queue.push(resolve) === 1) resolve();
  });
