import { once } from 'node:events';
import { createServer, request } from 'node:https';
import { pipeline } from 'node:stream';

/** Stands between a client and the cluster's API server, where a test can break or change what passes. */
export class ApiProxy {
  /** The URL of each request so far. */
  requests = [];
  /** It may change the URL. If it returns true, the request goes no further. */
  intercept = () => false;

  static async start(cluster) {
    const proxy = new ApiProxy();
    proxy.server = createServer(cluster.certificate, (incoming, reply) => proxy.forward(cluster, incoming, reply));
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    proxy.url = `https://127.0.0.1:${proxy.server.address().port}`;
    return proxy;
  }

  get watches() {
    return this.requests.filter((url) => url.searchParams.has('watch'));
  }

  forward(cluster, incoming, reply) {
    const url = new URL(cluster.url + incoming.url);
    this.requests.push(url);
    if (this.intercept(url, reply)) return;
    const { method, headers } = incoming;
    const sent = request(url, { method, headers, ca: cluster.certificate.cert, agent: false }, (response) => {
      reply.writeHead(response.statusCode, response.headers).flushHeaders();
      pipeline(response, reply, () => {});
    });
    sent.on('error', () => reply.destroy());
    reply.on('close', () => sent.destroy());
    incoming.pipe(sent);
  }

  /** Breaks every connection, and each new one until the returned function is called. */
  cut() {
    this.intercept = (_url, reply) => Boolean(reply.destroy());
    this.server.closeAllConnections();
    return () => {
      this.intercept = () => false;
    };
  }

  close() {
    this.server.close().closeAllConnections();
  }
}
