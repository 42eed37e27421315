import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { limits } from '@/domain/limits';
import { hasEnded, isCallUpdate } from '../acp/agent-update';

/** Counts what a node's agent sends. Text that streams in pieces is one event, and a call's progress is none. */
export class OutputMeter {
  private bytes = 0;
  private events = 0;
  private lastKind = '';
  private readonly openCalls = new Set<string>();

  /** Returns the limit that is now exceeded, if one is. */
  count(update: SessionUpdate) {
    if (this.isProgress(update)) return null;
    const kind = update.sessionUpdate;
    const isText =
      kind === 'agent_message_chunk' || kind === 'agent_thought_chunk' || kind === 'compaction_summary_chunk';
    if (!isText || kind !== this.lastKind) this.events++;
    if (kind === 'agent_message_chunk' && update.content.type === 'text')
      this.bytes += Buffer.byteLength(update.content.text);
    this.lastKind = kind;
    if (this.bytes > limits.nodeOutputBytes) return `${limits.nodeOutputBytes} bytes of output`;
    return this.events > limits.nodeEvents ? `${limits.nodeEvents} events` : null;
  }

  /** Such as a line of a command's output. It changes the call's message, and adds none. */
  private isProgress(update: SessionUpdate) {
    if (!isCallUpdate(update)) return false;
    const wasOpen = this.openCalls.has(update.toolCallId);
    if (hasEnded(update)) this.openCalls.delete(update.toolCallId);
    else this.openCalls.add(update.toolCallId);
    return wasOpen && !hasEnded(update);
  }
}
