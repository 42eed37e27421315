import type { TextSpan } from '@/domain/live';
import { type Broadcast, type Listener, StreamCoalescer } from './stream-coalescer';

/** Fans frames out to this process's subscribers, and knows who holds each stream's unstored text. */
export class Hub {
  private readonly channels = new Map<string, StreamCoalescer>();
  private readonly tailSources = new Map<string, () => TextSpan[]>();

  listen(streamId: string, listener: Listener) {
    const channel = this.channels.get(streamId) ?? new StreamCoalescer();
    const { listeners } = channel;
    listeners.add(listener);
    this.channels.set(streamId, channel);
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.channels.delete(streamId);
    };
  }

  broadcast(streamId: string, frame: Broadcast) {
    this.channels.get(streamId)?.send(frame);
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
