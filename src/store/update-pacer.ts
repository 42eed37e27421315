const TYPING_PAUSE_MS = 250;
/** After an update, the page rests for this many times as long as it took to render and paint. */
const REST_FACTOR = 2;
const LONGEST_REST_MS = 250;

/** Calls `then` once the next frame has been painted, with the time that the frame took. */
function afterPaint(then: (frameMs: number) => void) {
  requestAnimationFrame(() => {
    const began = performance.now();
    setTimeout(() => then(performance.now() - began));
  });
}

/**
 * Decides when the page shows what has arrived: once per painted frame, and less often on a device that is slow to
 * paint it. While a person types, it is shown just after a keystroke is painted, when the next is furthest away.
 */
export class UpdatePacer {
  private isWanted = false;
  private isPainting = false;
  private typingUntil = 0;
  private restingUntil = 0;
  private keystrokes = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly update: () => void) {}

  request() {
    if (this.isWanted) return;
    this.isWanted = true;
    this.schedule();
  }

  noteKeystroke() {
    const keystroke = ++this.keystrokes;
    this.typingUntil = performance.now() + TYPING_PAUSE_MS;
    this.schedule();
    afterPaint(() => {
      if (keystroke === this.keystrokes && !this.isPainting && performance.now() >= this.restingUntil) this.updateNow();
    });
  }

  updateNow() {
    if (!this.isWanted) return;
    this.isWanted = false;
    clearTimeout(this.timer);
    const began = performance.now();
    this.update();
    // React renders in a microtask that the update has queued.
    if (!document.hidden) queueMicrotask(() => this.restAfterPaint(performance.now() - began));
  }

  private schedule() {
    clearTimeout(this.timer);
    // A hidden tab paints no frames, so it waits for none.
    if (!this.isWanted || (this.isPainting && !document.hidden)) return;
    const wait = Math.max(this.typingUntil, this.restingUntil) - performance.now();
    this.timer = setTimeout(() => this.updateNow(), wait);
  }

  private restAfterPaint(renderMs: number) {
    this.isPainting = true;
    afterPaint((frameMs) => {
      this.isPainting = false;
      this.restingUntil = performance.now() + Math.min((renderMs + frameMs) * REST_FACTOR, LONGEST_REST_MS);
      this.schedule();
    });
  }
}
