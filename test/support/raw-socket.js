import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';

/** A tRPC socket without a client library, for what no library would send. */
export class RawSocket {
  messages = [];
  arrivals = new EventEmitter();
  lastId = 0;

  static async open(scratch, url, headers) {
    const raw = new RawSocket();
    raw.socket = new WebSocket(`${url.replace('http', 'ws')}/trpc`, { headers }).on('error', () => {});
    raw.socket.on('message', (text) => {
      if (String(text) === 'PING') return raw.socket.send('PONG');
      raw.messages.push(JSON.parse(text));
      raw.arrivals.emit('message');
    });
    scratch.cleanups.push(() => raw.socket.terminate());
    await once(raw.socket, 'open');
    return raw;
  }

  /** Returns the call's id. */
  call(method, path, input = {}) {
    this.socket.send(JSON.stringify({ id: ++this.lastId, method, params: { path, input } }));
    return this.lastId;
  }

  async first(matches) {
    while (!this.messages.some(matches)) await once(this.arrivals, 'message');
    return this.messages.find(matches);
  }

  /** The first answer to a call that is more than "started". */
  answerTo(id) {
    return this.first((message) => message.id === id && message.result?.type !== 'started');
  }
}
