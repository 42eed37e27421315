import { Alarm, type Clock } from '@/common/clock';

/** Runs at once for a key, and then at most once in each pause. What is asked during a pause runs at its end. */
export class KeyedThrottle {
  private readonly pauses = new Map<string, { alarm: Alarm; isAskedAgain: boolean }>();
  private isClosed = false;

  constructor(
    private readonly clock: Clock,
    private readonly pauseMs: number,
    private readonly run: (key: string) => void,
  ) {}

  ask(key: string) {
    if (this.isClosed) return;
    const current = this.pauses.get(key);
    if (current) {
      current.isAskedAgain = true;
      return;
    }
    const pause = { alarm: new Alarm(this.clock), isAskedAgain: false };
    this.pauses.set(key, pause);
    pause.alarm.set(this.pauseMs, () => {
      this.pauses.delete(key);
      if (pause.isAskedAgain) this.ask(key);
    });
    this.run(key);
  }

  close() {
    this.isClosed = true;
    for (const { alarm } of this.pauses.values()) alarm.clear();
  }
}
