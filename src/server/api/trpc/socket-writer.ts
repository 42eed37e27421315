import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import { refuseHugeJson } from '../json-size';

type RequestId = number | string;

/** tRPC tells a subscription nothing of its request's id, so it is noted as each frame goes out. */
const requestIds = new WeakMap<object, RequestId>();

export const encoder = {
  encode(message: unknown) {
    const { id, result } = message as { id: RequestId; result?: { id?: string; data: { data: object } } };
    if (result?.id !== undefined) requestIds.set(result.data.data, id);
    return JSON.stringify(message);
  },
  decode(data: unknown): unknown {
    const json = data instanceof Buffer ? data : Buffer.from(String(data));
    refuseHugeJson(json);
    return JSON.parse(json.toString());
  },
};

/** Writes to one client's socket, and tells when the client is not keeping up. */
export class SocketWriter {
  private draining: Promise<void> | null = null;

  constructor(
    private readonly client: WebSocket,
    private readonly socket: Socket,
  ) {}

  get isClosed() {
    return this.client.readyState !== this.client.OPEN;
  }

  /** The client has not taken what was sent to it. */
  get isFull() {
    return this.socket.writableNeedDrain;
  }

  /** Resolves once the socket has room again, or has closed. All who wait share one pair of listeners. */
  async drained() {
    if (!this.isFull) return;
    this.draining ??= new Promise((resolve) => {
      const done = () => {
        this.socket.off('drain', done).off('close', done);
        this.draining = null;
        resolve();
      };
      this.socket.on('drain', done).on('close', done);
    });
    await this.draining;
  }

  /**
   * Returns a function that adds a frame to the subscription that has just sent `sent`, as tRPC would, unless the
   * client is slow. tRPC's own loop takes three times as long for a frame as the socket does.
   */
  directSender(sent: object) {
    const id = requestIds.get(sent);
    return (cursor: string, frame: object) => {
      if (id === undefined || this.isFull) return false;
      this.client.send(JSON.stringify({ id, result: { type: 'data', id: cursor, data: { id: cursor, data: frame } } }));
      return true;
    };
  }
}
