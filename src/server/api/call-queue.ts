import type { Clock } from '@/common/clock';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';

/** A call that takes longer is taken to be waiting for something, such as git, and holds nobody up. */
const LONGEST_TURN_MS = 1000;
/** In a burst, a caller rests this many times as long as each call took, which leaves the server mostly free. */
const REST_FACTOR = 5;

export interface Call {
  /** Resolves when the call may do its work. */
  awaitTurn(): Promise<void>;
  /** The work is done, though a subscription stays open. */
  endTurn(): void;
  close(): void;
}

interface Caller {
  openCalls: number;
  /** Calls that have their turn, or rest after it. */
  working: number;
  /** One callback for each waiting call, which starts its turn. */
  queue: (() => void)[];
}

const isInBurst = ({ queue }: Caller) => queue.length > limits.waitingCalls;

function startNext(caller: Caller) {
  while (caller.queue.length > 0 && caller.working < (isInBurst(caller) ? 1 : limits.callsAtOnce)) {
    caller.working++;
    caller.queue.shift()?.();
  }
}

/** Lets each caller have a few calls at work. A burst goes one at a time, with rests, so it slows only its sender. */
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
        phrase`You have reached the limit of ${limits.openCalls} open calls and subscriptions. End some, and try again.`,
      );
    }
    this.callers.set(callerKey, caller);
    caller.openCalls++;

    let isOpen = true;
    let endTurn = () => {};
    return {
      awaitTurn: async () => {
        await new Promise<void>((resolve) => {
          caller.queue.push(resolve);
          startNext(caller);
        });
        endTurn = this.beginTurn(caller);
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
  private beginTurn(caller: Caller) {
    const beganAt = performance.now();
    let isOver = false;
    function makeRoom() {
      caller.working--;
      startNext(caller);
    }
    const cancelTimeout = this.clock.after(LONGEST_TURN_MS, () => {
      isOver = true;
      makeRoom();
    });
    return () => {
      if (isOver) return;
      isOver = true;
      cancelTimeout();
      if (isInBurst(caller)) this.clock.after((performance.now() - beganAt) * REST_FACTOR, makeRoom);
      else makeRoom();
    };
  }
}
