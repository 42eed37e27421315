import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import { getRequestListener } from '@hono/node-server';
import { systemClock, within } from '@/common/clock';
import type { RequestHandler } from '@/common/request-handler';
import { AppError } from '@/domain/error';

/** `bindings` holds Node's own request, whose socket knows the peer's address. */
type Respond = (request: Request, bindings: object) => Response | Promise<Response>;
type Route = (request: IncomingMessage) => RequestHandler;

const FINISH_MS = 3000;
const SWEEP_MS = 20;
const REACHABLE_AS: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** The body limit copies a request that comes in chunks, which Node can do only with a Request of its own. */
function copyable(request: Request) {
  if (!request.headers.has('transfer-encoding')) return request;
  const { url, method, headers, body, signal } = request;
  const streamed = { method, headers, body, signal, duplex: 'half' };
  return new Request(url, streamed);
}

export const listenerOf = (respond: Respond) =>
  getRequestListener((request, bindings) => respond(copyable(request), bindings), { overrideGlobalObjects: false });

/** The server's port. It is bound first and served later; what arrives in between waits. */
export class Listener {
  private route: Route | null = null;
  private start: (route: Route) => void = () => {};
  private readonly ready = new Promise<Route>((resolve) => {
    this.start = resolve;
  });
  private readonly server: Server = createServer(async (request, response) =>
    (await this.ready)(request).respond(request, response),
  );

  /** Those that still speak HTTP. A runner's socket outlasts them, since the shutdown needs it. */
  private readonly connections = new Set<Duplex>();

  private constructor() {
    this.server.on('connection', (socket) => {
      this.connections.add(socket);
      socket.once('close', () => this.connections.delete(socket));
    });
  }

  static async bind(host: string, port: number) {
    const listener = new Listener();
    await once(listener.server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'EADDRINUSE'
        ? new AppError(
            'conflict',
            `Port ${port} on ${host} is already in use. Stop what holds it, or pass another --port.`,
          )
        : new AppError(
            'unavailable',
            `Cannot listen on ${host}, port ${port} (${error.message}). Check --host and --port.`,
          );
    });
    return listener;
  }

  /** Where a program on this machine reaches the server. */
  get url() {
    const { address, port } = this.server.address() as AddressInfo;
    const host = REACHABLE_AS[address] ?? address;
    return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  }

  /** Until `serve`, `early` takes the upgrades to `path`, and all others are turned away. */
  takeUpgrades(path: string, early: RequestHandler['upgrade']) {
    this.server.on('upgrade', (request, socket, head) => {
      this.connections.delete(socket);
      if (this.route) this.route(request).upgrade(request, socket, head);
      else if (request.url === path) early(request, socket, head);
      else socket.destroy();
    });
  }

  serve(route: Route) {
    this.route = route;
    this.start(route);
  }

  /** Takes no new connection, and gives the requests that have begun a moment to be answered. */
  async finish() {
    const closed = Promise.all([...this.connections].map((socket) => new Promise((end) => socket.once('close', end))));
    this.server.close();
    // A connection that is kept alive goes idle only once its answer is out.
    const sweep = setInterval(() => this.server.closeIdleConnections(), SWEEP_MS);
    await within<unknown>(systemClock, FINISH_MS, closed, () => this.close());
    clearInterval(sweep);
  }

  close() {
    if (this.server.listening) this.server.close();
    this.server.closeAllConnections();
  }
}
