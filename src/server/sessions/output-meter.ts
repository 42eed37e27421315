import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { limits } from '@/domain/limits';

/** Counts what a node's agent sends. Text that streams in pieces is one event. */
export class OutputMeter {
  private bytes = 0;
  private events = 0;
  private lastKind = '';

  /** Returns the limit that is now exceeded, if one is. */
  count(update: SessionUpdate) {
    const kind = update.sessionUpdate;
    const isText = kind === 'agent_message_chunk' || kind === 'agent_thought_chunk';
    if (!isText || kind !== this.lastKind) this.events++;
    if (kind === 'agent_message_chunk' && update.content.type === 'text')
      this.bytes += Buffer.byteLength(update.content.text);
    this.lastKind = kind;
    if (this.bytes > limits.nodeOutputBytes) return `${limits.nodeOutputBytes} bytes of output`;
    return this.events > limits.nodeEvents ? `${limits.nodeEvents} events` : null;
  }
}
