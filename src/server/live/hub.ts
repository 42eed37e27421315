import type { TextSpan } from '@/domain/live';
import { type Broadcast, type Listener, StreamCoalescer } from './stream-coalescer';

/**
 * Fans frames out to this process's subscribers. It also knows where to get a stream's tails: the text that an agent
 * has streamed and that is not stored yet.
 */
export class Hub {
  private readonly coalescers = new Map<string, StreamCoalescer>();
  private readonly tailSources = new Map<string, () => TextSpan[]>();

  listen(streamId: string, listener: Listener) {
    const coalescer = this.coalescers.get(streamId) ?? new StreamCoalescer();
    const { listeners } = coalescer;
    listeners.add(listener);
    this.coalescers.set(streamId, coalescer);
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.coalescers.delete(streamId);
    };
  }

  broadcast(streamId: string, frame: Broadcast) {
    this.coalescers.get(streamId)?.send(frame);
  }

  tails(streamId: string): TextSpan[] {
    return this.tailSources.get(streamId)?.() ?? [];
  }

  /** Withdrawing a source makes subscribers drop whatever text it never stored. */
  provideTails(streamId: string, source: () => TextSpan[]) {
    this.tailSources.set(streamId, source);
    return () => {
      if (this.tailSources.get(streamId) === source) this.tailSources.delete(streamId);
      this.broadcast(streamId, { type: 'tails', spans: this.tails(streamId) });
    };
  }
}
