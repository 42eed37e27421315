import type { Frame, TextSpan } from '@/domain/live';

export type Broadcast = Exclude<Frame<never, unknown>, { type: 'snapshot' }>;
type Listener = (frame: Broadcast) => void;

/** Fans frames out to this process's subscribers, and knows who holds each stream's unstored text. */
export class Hub {
  private readonly listeners = new Map<string, Set<Listener>>();
  private readonly tailSources = new Map<string, () => TextSpan[]>();

  listen(streamId: string, listener: Listener) {
    const group = this.listeners.get(streamId) ?? new Set();
    this.listeners.set(streamId, group.add(listener));
    return () => {
      if (group.delete(listener) && group.size === 0) this.listeners.delete(streamId);
    };
  }

  broadcast(streamId: string, frame: Broadcast) {
    for (const listener of this.listeners.get(streamId) ?? []) listener(frame);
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
