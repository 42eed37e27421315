import type { Socket } from 'node:net';
import type { WebSocket } from 'ws';
import { refuseHugeJson } from '../json-size';
import { textFrame } from './text-frame';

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

/** A frame goes to all its viewers in one go, so only the latest is kept. Their request ids are mostly the same few. */
let encoded: { frame: object; cursor: number; result: string; byRequest: Map<RequestId, Buffer> } | undefined;

function encodeOnce(id: RequestId, cursor: number, frame: object) {
  if (encoded?.frame !== frame || encoded.cursor !== cursor) {
    const result = `{"type":"data","id":"${cursor}","data":{"id":"${cursor}","data":${JSON.stringify(frame)}}}`;
    encoded = { frame, cursor, result, byRequest: new Map() };
  }
  const bytes = encoded.byRequest.get(id) ?? textFrame(`{"id":${JSON.stringify(id)},"result":${encoded.result}}`);
  encoded.byRequest.set(id, bytes);
  return bytes;
}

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
    return (cursor: number, frame: object) => {
      if (id === undefined || this.isFull || this.isClosed) return false;
      // Without compression, `ws` writes each of its own messages whole and at once, so this cannot split or pass one.
      this.socket.write(encodeOnce(id, cursor, frame));
      return true;
    };
  }
}
