/** Runs in real time, and can also stand still, or jump ahead and fire the timers that fall due. */
export class JumpingClock {
  skipped = 0;
  timers = new Set();
  isFrozen = false;

  now() {
    return new Date(Date.now() + this.skipped);
  }

  after(milliseconds, run) {
    const cancel = () => {
      clearTimeout(handle);
      return this.timers.delete(timer);
    };
    const fire = () => {
      if (cancel()) run();
    };
    const timer = { due: this.now().getTime() + milliseconds, fire };
    const handle = setTimeout(() => {
      if (!this.isFrozen) fire();
    }, milliseconds);
    this.timers.add(timer);
    return cancel;
  }

  /** No timer fires by itself until the returned function is called. */
  freeze() {
    this.isFrozen = true;
    return () => {
      this.isFrozen = false;
      this.jump(0);
    };
  }

  jump(milliseconds) {
    this.skipped += milliseconds;
    const due = [...this.timers].filter((timer) => timer.due <= this.now().getTime());
    for (const timer of due.sort((a, b) => a.due - b.due)) timer.fire();
  }
}

/** Stands still until it is set. Timers that fall due fire only then, as after a downtime. */
export class ManualClock {
  timers = new Set();

  constructor(time) {
    this.time = new Date(time).getTime();
  }

  now = () => new Date(this.time);

  after(milliseconds, run) {
    const timer = { due: this.time + milliseconds, run };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  set(time) {
    this.time = time;
    for (const timer of [...this.timers].filter(({ due }) => due <= time)) if (this.timers.delete(timer)) timer.run();
  }
}
