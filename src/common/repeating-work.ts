import { Alarm, type Clock } from './clock';

/** Work that is done at an interval. A round waits for the one before it. `work` handles its own errors. */
export class RepeatingWork {
  /** A long round reads this between its steps. */
  isClosed = false;
  private readonly alarm: Alarm;
  private rounds = Promise.resolve();

  constructor(
    clock: Clock,
    private readonly intervalMs: number,
    private readonly work: () => Promise<void>,
  ) {
    this.alarm = new Alarm(clock);
  }

  start() {
    this.alarm.set(this.intervalMs, () => {
      this.start();
      this.rounds = this.rounds.then(this.work);
    });
  }

  /** Resolves once the rounds that have begun are over. */
  drain() {
    return this.rounds;
  }

  close() {
    this.isClosed = true;
    this.alarm.clear();
    return this.drain();
  }
}
