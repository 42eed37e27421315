import { once } from 'node:events';
import { request } from 'node:http';
import { isIPv4 } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { WebSocket } from 'ws';

/** A browser at a preview's origin. Whatever its host name, it dials the test's server, as DNS or a proxy would lead it. */
export class Visitor {
  constructor(ticketUrl, port = new URL(ticketUrl).port) {
    const { origin, host, hostname, pathname } = new URL(ticketUrl);
    const address = isIPv4(hostname) ? hostname : '127.0.0.1';
    Object.assign(this, { origin, address, port, ticketPath: pathname, headers: { host } });
  }

  async enter(headers) {
    const answer = await this.get(this.ticketPath, headers);
    if (answer.status === 303) this.headers.cookie = answer.headers['set-cookie'][0].split(';')[0];
    return answer;
  }

  async get(path, headers, { method, body } = {}) {
    const options = { host: this.address, port: this.port, agent: false, method, path };
    const [answer] = await once(
      request({ ...options, headers: { ...this.headers, ...headers } }).end(body),
      'response',
    );
    return { status: answer.statusCode, headers: answer.headers, text: await text(answer) };
  }

  status = async (path = '/', headers = {}) => (await this.get(path, headers)).status;

  /** Resolves once it is open, with the `messages` that it gets. */
  async socket(path, { protocol, origin = this.origin } = {}) {
    const socket = new WebSocket(`ws://${this.address}:${this.port}${path}`, protocol, {
      headers: this.headers,
      origin,
    });
    const messages = [];
    await once(
      socket.on('message', (message) => messages.push(String(message))),
      'open',
    );
    return Object.assign(
      socket.on('error', () => {}),
      { messages },
    );
  }
}

/** A checkout's preview, as a panel uses it. */
export function previewAt(server, scratch, address) {
  const ticket = async (api = server.api, fields = {}) =>
    (await api.preview.ticket.mutate({ ...address, pageOrigin: server.url, ...fields })).url;
  return {
    address,
    ticket,
    do: (command, fields) => server.api.preview[command].mutate({ ...address, ...fields }),

    async visit(api) {
      const visitor = new Visitor(await ticket(api));
      expect((await visitor.enter()).status).toBe(303);
      return visitor;
    },

    /** Follows it until its status matches, and returns that frame. */
    async reaches(status) {
      const client = server.socket(scratch);
      let frame;
      client.api.preview.follow.subscribe(address, { onData: ({ data }) => (frame = data) });
      await expect.poll(() => frame).toMatchObject({ status });
      await client.close();
      return frame;
    },
  };
}
