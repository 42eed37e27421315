/** Runs in real time, and can also jump ahead, firing the timers that fall due. */
export class JumpingClock {
  skipped = 0;
  timers = new Set();

  now() {
    return new Date(Date.now() + this.skipped);
  }

  after(milliseconds, run) {
    const cancel = () => {
      clearTimeout(handle);
      return this.timers.delete(timer);
    };
    const timer = { milliseconds, due: this.now().getTime() + milliseconds, fire: () => cancel() && run() };
    const handle = setTimeout(timer.fire, milliseconds);
    this.timers.add(timer);
    return cancel;
  }

  has(milliseconds) {
    return [...this.timers].some((timer) => timer.milliseconds === milliseconds);
  }

  jump(milliseconds) {
    this.skipped += milliseconds;
    const due = [...this.timers].filter((timer) => timer.due <= this.now().getTime());
    for (const timer of due.sort((a, b) => a.due - b.due)) timer.fire();
  }
}
