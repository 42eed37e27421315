import { setMaxListeners } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { withoutHeaders } from '@/common/http-headers';
import { messageOf } from '@/domain/error';
import type { LocalApi } from '@/domain/local-api';
import { parseDestination } from '@/domain/network-address';
import { endpointOf, type NetworkAccess } from './admit';
import { type Exchange, formatHead, PlainExchange, SocketExchange } from './exchange';
import { GatewayError } from './gateway-error';
import { type ProviderKey, ProviderRelay } from './provider-keys';
import { proxyRequest, proxyTunnel } from './proxy';
import { hidesParentSegment, isGateway, parseTarget } from './request-target';
import { forwardToTools, isToolPath } from './session-tools';

export type { ProviderKey };

interface GatewayOptions extends NetworkAccess {
  tools?: LocalApi;
  providerKeys?: ProviderKey[];
}

const MAX_CONNECTIONS = 512;
/** Also counts pipelined requests, and those whose client left while a name was being resolved. */
const MAX_OPEN_REQUESTS = 1024;

function answerWithError(exchange: Exchange, thrown: unknown) {
  if (exchange.hasAnswered || exchange.signal.aborted) {
    exchange.abort();
    exchange.socket.destroy();
    return;
  }
  const { status, phrase, message } =
    thrown instanceof GatewayError
      ? thrown
      : new GatewayError(500, `The gateway of the sandbox failed: ${messageOf(thrown)}`, 'Internal Server Error');
  const headers = { 'content-type': 'text/plain; charset=utf-8', 'content-length': Buffer.byteLength(message) };
  exchange.answer(status, phrase, headers).end(message);
}

/**
 * A sandbox's only way out: a proxy under the project's rules, the session's own tools, and providers whose API keys
 * stay outside. Nothing that arrives here is trusted. The caller makes the server listen.
 */
export function createGateway(options: GatewayOptions): { server: http.Server; close(): void } {
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);
  const providers = new ProviderRelay(options.providerKeys ?? [], options.env, closed.signal);
  const sockets = new Set<Socket>();
  const tunnelsToGateway = new WeakSet<Socket>();
  const exchanges = new Set<Exchange>();
  const server = http.createServer({
    // An upload may take any time, and so may the owner who is asked about it.
    requestTimeout: 0,
    headersTimeout: 60_000,
    keepAliveTimeout: 60_000,
    requireHostHeader: false,
  });
  server.maxConnections = MAX_CONNECTIONS;

  async function serveRequest(exchange: Exchange) {
    // Its answer repeats the request, with the credentials that are added here.
    if (exchange.request.method === 'TRACE') throw new GatewayError(405, 'The sandbox does not pass TRACE requests.');
    const url = parseTarget(exchange.request.url ?? '');
    if (!isGateway(endpointOf(url))) return proxyRequest(options, exchange, url);

    if (hidesParentSegment(url.pathname)) throw new GatewayError(400, 'A path cannot hold an encoded "..".');
    if (url.pathname.startsWith('/provider/')) return providers.forward(exchange, url);
    if (options.tools && isToolPath(url.pathname)) return forwardToTools(options.tools, exchange, url);
    throw new GatewayError(404, `A sandbox cannot reach ${url.pathname}.`, 'Not Found');
  }

  async function serveConnect(exchange: SocketExchange) {
    const endpoint = parseDestination(exchange.request.url ?? '');
    if (!endpoint) throw new GatewayError(400, 'CONNECT needs HOST:PORT.');
    if (!isGateway(endpoint)) return proxyTunnel(options, exchange, endpoint);
    // Otherwise a client that nests them and never reads would pile up answers.
    if (tunnelsToGateway.has(exchange.socket)) throw new GatewayError(400, 'This is already a tunnel to the gateway.');
    tunnelsToGateway.add(exchange.socket);
    exchange.sendHead(200, 'Connection Established', {});
    readAsHttp(exchange.takeSocket());
  }

  /** Java and curl offer HTTP/2 this way, and expect a server that declines to answer as usual. */
  async function declineUpgrade(exchange: SocketExchange) {
    const { request } = exchange;
    const headers = withoutHeaders(request.headers, (name) => name === 'upgrade');
    const head = formatHead(`${request.method} ${request.url} HTTP/${request.httpVersion}`, headers);
    const socket = exchange.takeSocket();
    socket.unshift(head);
    readAsHttp(socket);
  }

  /** Gives a socket back to the HTTP server. */
  function readAsHttp(socket: Socket) {
    server.emit('connection', socket);
    socket.resume();
  }

  function run<Kind extends Exchange>(exchange: Kind, serve: (exchange: Kind) => Promise<void>) {
    if (exchanges.size >= MAX_OPEN_REQUESTS) {
      exchange.socket.destroy();
      return;
    }
    exchanges.add(exchange);
    exchange
      .waitForTurn()
      .then(() => serve(exchange))
      .catch((error) => answerWithError(exchange, error))
      .catch(() => exchange.socket.destroy())
      .finally(() => {
        exchanges.delete(exchange);
        exchange.release();
      });
  }

  server.on('connection', (socket: Socket) => {
    if (sockets.has(socket)) return;
    sockets.add(socket);
    // Each pipelined request watches the socket.
    socket.setMaxListeners(0);
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
  });
  // Node must answer no request by itself (an odd Expect, a missing Host), or the next would not wait its turn.
  for (const event of ['request', 'checkExpectation']) {
    server.on(event, (request, response) => run(new PlainExchange(request, response), serveRequest));
  }
  server.on('connect', (request: IncomingMessage, _socket, head) =>
    run(new SocketExchange(request, head), serveConnect),
  );
  server.on('upgrade', (request: IncomingMessage, _socket, head) => {
    const isWebSocket = request.headers.upgrade?.toLowerCase() === 'websocket';
    run(new SocketExchange(request, head), isWebSocket ? serveRequest : declineUpgrade);
  });

  return {
    server,
    close() {
      closed.abort();
      server.close();
      for (const exchange of exchanges) exchange.abort();
      for (const socket of sockets) socket.destroy();
    },
  };
}
