import type { Frame, TextSpan } from '@/domain/live';

export type Broadcast = Exclude<Frame<never, unknown>, { type: 'snapshot' }>;
export type Listener = (frame: Broadcast) => void;

/** Less than a screen takes to paint. It paces sockets and decides nothing, so it needs no injected clock. */
const TEXT_GAP_MS = 15;

/**
 * Sends frames to one stream's listeners. Text goes out at once, unless other text went out within `TEXT_GAP_MS`: then
 * it is held until the gap has passed, and joined with the text that follows.
 */
export class StreamCoalescer {
  readonly listeners = new Set<Listener>();
  private textSentAt = -TEXT_GAP_MS;
  private held: { span: TextSpan; timer: NodeJS.Timeout } | null = null;

  send(frame: Broadcast) {
    if (frame.type === 'text' && this.held && continues(this.held.span, frame.span)) {
      this.held.span.text += frame.span.text;
      return;
    }
    this.flush();
    const wait = this.textSentAt + TEXT_GAP_MS - performance.now();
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
    if (frame.type === 'text') this.textSentAt = performance.now();
    for (const listener of this.listeners) listener(frame);
  }
}

const continues = (span: TextSpan, next: TextSpan) =>
  next.messageId === span.messageId && next.offset === span.offset + span.text.length;
