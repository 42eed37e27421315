import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';

type RequestId = number | string;

/** tRPC tells a subscription nothing of its request's id, so it is noted as each frame goes out. */
const requestIds = new WeakMap<object, RequestId>();

export const encoder = {
  encode(message: unknown) {
    const { id, result } = message as { id: RequestId; result?: { id?: string; data: { data: object } } };
    if (result?.id !== undefined) requestIds.set(result.data.data, id);
    return JSON.stringify(message);
  },
  decode: (text: unknown): unknown => JSON.parse(String(text)),
};

/** The way out to one client's socket. */
export class Outlet {
  constructor(
    private readonly client: WebSocket,
    private readonly socket: Socket,
  ) {}

  /** Resolves once the client has taken what was sent to it. */
  async drained(signal: AbortSignal) {
    if (this.socket.writableNeedDrain) await once(this.socket, 'drain', { signal });
  }

  /**
   * Returns a function that adds a frame to the subscription that has just sent `sent`, as tRPC would, unless the
   * client is slow. tRPC's own loop takes three times as long for a frame as the socket does.
   */
  after(sent: object) {
    const id = requestIds.get(sent);
    return (cursor: string, frame: object) => {
      if (id === undefined || this.socket.writableNeedDrain) return false;
      this.client.send(JSON.stringify({ id, result: { type: 'data', id: cursor, data: { id: cursor, data: frame } } }));
      return true;
    };
  }
}
