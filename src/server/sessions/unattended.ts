import type { RequestPermissionRequest, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { limits } from '@/domain/limits';
import type { RunSeat } from '@/domain/session';

/** Nobody watches a run, so the profile answers. Reading what the nodes before delivered is always allowed. */
export function answerUnattended(
  { options }: RequestPermissionRequest,
  call: ToolCallUpdate,
  seat: RunSeat,
  allowsAll: boolean,
) {
  const paths = call.locations?.map(({ path }) => path) ?? [];
  const readsDeliveries =
    call.kind === 'read' && paths.length > 0 && paths.every((path) => seat.readable.includes(path));
  const kind = allowsAll || readsDeliveries ? 'allow_once' : 'reject_once';
  return options.find((option) => option.kind === kind) ?? null;
}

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
