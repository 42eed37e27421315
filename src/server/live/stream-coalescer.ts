import type { Frame, TextSpan } from '@/domain/live';

export type Broadcast = Exclude<Frame<never, unknown>, { type: 'snapshot' }>;
export type Listener = (frame: Broadcast) => void;

/** Less than a screen takes to paint. It paces sockets and decides nothing, so it needs no injected clock. */
const TEXT_GAP_MS = 15;
/** Chunks bunch up behind any short stall. Holding those back would only lengthen it. */
export const TEXT_BURST = 8;

/**
 * Sends frames to one stream's listeners. Text goes out at once, until it has come faster than one frame in
 * `TEXT_GAP_MS` for `TEXT_BURST` frames. It is then held to that pace, and joined with the text that follows.
 */
export class StreamCoalescer {
  readonly listeners = new Set<Listener>();
  /** When the text that was sent so far would all have gone out, at a frame in each gap. */
  private pacedUntil = 0;
  private held: { span: TextSpan; timer: NodeJS.Timeout } | null = null;

  send(frame: Broadcast) {
    if (frame.type === 'text' && this.held && continues(this.held.span, frame.span)) {
      this.held.span.text += frame.span.text;
      return;
    }
    this.flush();
    const wait = this.pacedUntil - (TEXT_BURST - 1) * TEXT_GAP_MS - performance.now();
    if (frame.type !== 'text' || wait <= 0) this.deliver(frame);
    else this.held = { span: { ...frame.span }, timer: setTimeout(() => this.flush(), wait) };
  }

  private flush() {
    if (!this.held) return;
    const { span, timer } = this.held;
    this.held = null;
    clearTimeout(timer);
    this.deliver({ type: 'text', span });
  }

  private deliver(frame: Broadcast) {
    if (frame.type === 'text') {
      const now = performance.now();
      // Text that another frame pushed out early does not delay the text that follows.
      this.pacedUntil = Math.min(Math.max(this.pacedUntil, now) + TEXT_GAP_MS, now + TEXT_BURST * TEXT_GAP_MS);
    }
    for (const listener of this.listeners) listener(frame);
  }
}

const continues = (span: TextSpan, next: TextSpan) =>
  next.messageId === span.messageId && next.offset === span.offset + span.text.length;
