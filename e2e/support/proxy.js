import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';

/** Chromium is told that this name is loopback. It is not localhost, so a page under it is as restricted as one on a LAN. */
export const PROXY_HOST = 'tasks.test';

/** A reverse proxy that, like nginx by default, replaces the Host header. Returns its public address. */
export async function startProxy(scratch, upstreamUrl) {
  const sockets = new Set();
  const forwarded = ({ headers }) => ({ ...headers, host: new URL(upstreamUrl()).host });
  const proxy = createServer((incoming, outgoing) => {
    const upstream = request(
      upstreamUrl() + incoming.url,
      { method: incoming.method, headers: forwarded(incoming) },
      (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
  });
  proxy.on('upgrade', (incoming, client) => {
    const upstream = connect(new URL(upstreamUrl()).port, '127.0.0.1');
    const headers = Object.entries(forwarded(incoming)).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from.on('error', () => {}).on('close', () => to.destroy()));
      from.pipe(to);
    }
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  scratch.cleanups.push(() => {
    for (const socket of sockets) socket.destroy();
    proxy.close().closeAllConnections();
  });
  return `http://${PROXY_HOST}:${proxy.address().port}`;
}
