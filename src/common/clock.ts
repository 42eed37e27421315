export type CancelTimer = () => void;

export interface Clock {
  now(): Date;
  after(milliseconds: number, run: () => void): CancelTimer;
}

export const systemClock: Clock = {
  now: () => new Date(),
  after(milliseconds, run) {
    const timer = setTimeout(run, milliseconds);
    return () => clearTimeout(timer);
  },
};

/** One pending call at a time: setting it again replaces the earlier one. */
export class Alarm {
  private cancel: CancelTimer | null = null;

  constructor(private readonly clock: Clock) {}

  get isSet() {
    return this.cancel !== null;
  }

  set(milliseconds: number, run: () => void) {
    this.clear();
    this.cancel = this.clock.after(milliseconds, () => {
      this.cancel = null;
      run();
    });
  }

  clear() {
    this.cancel?.();
    this.cancel = null;
  }
}

/** Settles as `work` does, or as `onTimeout` does once the time is up. */
export async function within<T>(clock: Clock, milliseconds: number, work: Promise<T>, onTimeout: () => T) {
  const alarm = new Alarm(clock);
  const timeout = new Promise<void>((resolve) => alarm.set(milliseconds, resolve)).then(onTimeout);
  try {
    return await Promise.race([work, timeout]);
  } finally {
    alarm.clear();
  }
}
