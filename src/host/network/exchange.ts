import { once } from 'node:events';
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

/** One request from a sandbox, and the way to answer it. */
export type Exchange = PlainExchange | SocketExchange;

const MAX_EARLY_BYTES = 64 * 1024;

const printable = (phrase: string) => phrase.replace(/[^ -~]/g, '?');

/** The text of a message's head, for sockets that Node's HTTP server has handed over. */
export function formatHead(firstLine: string, headers: OutgoingHttpHeaders) {
  const lines = Object.entries(headers).flatMap(([name, value = []]) => [value].flat().map((one) => `${name}: ${one}`));
  return Buffer.from([firstLine, ...lines, '', ''].join('\r\n'), 'latin1');
}

/** The newest response on each connection, until it has been sent. */
const unsentResponses = new WeakMap<Socket, ServerResponse>();

abstract class BaseExchange {
  private readonly controller = new AbortController();
  /** Aborts when the client goes away or the gateway closes. */
  readonly signal = this.controller.signal;
  readonly abort = () => this.controller.abort();
  readonly socket: Socket;
  private readonly earlierResponse: ServerResponse | undefined;
  hasAnswered = false;

  constructor(readonly request: IncomingMessage) {
    this.socket = request.socket;
    this.socket.on('close', this.abort);
    this.earlierResponse = unsentResponses.get(this.socket);
  }

  /**
   * Pipelined requests are served one by one, so that one connection in means one connection out. Node also crashes
   * if it is given back a socket on which it still owes a response.
   */
  async waitForTurn() {
    if (!this.earlierResponse) return;
    await once(this.earlierResponse, 'close', { signal: this.signal });
    // Node may have taken the connection for idle.
    this.socket.setTimeout(0);
  }

  /** Stops watching the client, whose connection may serve further requests. */
  release() {
    this.socket.off('close', this.abort);
  }
}

export class PlainExchange extends BaseExchange {
  constructor(
    request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {
    super(request);
    const { socket } = this;
    unsentResponses.set(socket, response);
    response.on('close', () => unsentResponses.get(socket) === response && unsentResponses.delete(socket));
  }

  /** Sends the head at once, and returns where the body goes. */
  answer(status: number, phrase: string, headers: OutgoingHttpHeaders): Writable {
    this.hasAnswered = true;
    // Unlike flushHeaders, an empty write keeps the bytes of headers that are not ASCII.
    this.response.writeHead(status, printable(phrase), headers).write('', 'latin1');
    return this.response;
  }

  override release() {
    super.release();
    // An unread body would block the next request on this connection.
    this.request.unpipe().resume();
  }
}

/** A CONNECT or an upgrade, for which Node hands over the bare socket. */
export class SocketExchange extends BaseExchange {
  constructor(
    request: IncomingMessage,
    /** What the client has sent after the request's head. */
    private earlyBytes: Buffer,
  ) {
    super(request);
    // A client that leaves shows only as the end of its data, so that must be read while the request waits.
    this.socket.on('data', this.keepEarlyBytes).on('end', this.abort);
  }

  private readonly keepEarlyBytes = (chunk: Buffer) => {
    this.earlyBytes = Buffer.concat([this.earlyBytes, chunk]);
    if (this.earlyBytes.length > MAX_EARLY_BYTES) this.socket.pause();
  };

  /** Returns the socket for another reader, paused, with all that followed the request's head still to be read. */
  takeSocket() {
    this.release();
    this.socket.pause().unshift(this.earlyBytes);
    return this.socket;
  }

  override release() {
    super.release();
    this.socket.off('data', this.keepEarlyBytes).off('end', this.abort);
  }

  /** Answers without a tunnel. The connection closes after the body. */
  answer(status: number, phrase: string, headers: OutgoingHttpHeaders): Writable {
    this.sendHead(status, phrase, { ...headers, connection: 'close' });
    return this.socket
      .off('data', this.keepEarlyBytes)
      .resume()
      .once('finish', () => this.socket.destroy());
  }

  sendHead(status: number, phrase: string, headers: OutgoingHttpHeaders) {
    this.hasAnswered = true;
    this.socket.write(formatHead(`HTTP/1.1 ${status} ${printable(phrase)}`, headers));
  }

  /** Carries bytes both ways until both are done. Either side may finish sending before the other. */
  async tunnel(upstream: Socket) {
    const { signal } = this;
    const socket = this.takeSocket();
    upstream.allowHalfOpen = true;
    try {
      await Promise.all([pipeline(socket, upstream, { signal }), pipeline(upstream, socket, { signal })]);
    } finally {
      socket.destroy();
      upstream.destroy();
    }
  }
}
