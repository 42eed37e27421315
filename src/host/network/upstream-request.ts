import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex, Readable } from 'node:stream';
import { formatEndpoint } from '@/domain/network-address';
import { connect, connectToProxy, type Route, startTls } from './connect';
import { GatewayError, upstreamError } from './gateway-error';

export interface UpstreamRequest {
  route: Route;
  url: URL;
  method: string;
  headers: OutgoingHttpHeaders;
  body?: Readable;
  /** Without one, the request gets a connection of its own. */
  pool?: ConnectionPool;
}

export interface UpstreamAnswer {
  response: IncomingMessage;
  /** The connection, if the host agreed to an upgrade. */
  upgraded?: Socket;
}

const IDLE_MS = 30_000;

/** Many proxies tunnel only to port 443, so they are given a plain request whole. */
const proxyThatRelays = (route: Route, url: URL) => (url.protocol === 'http:' ? route.proxy : null);

async function connectForRequests(route: Route, url: URL, signal: AbortSignal) {
  const proxy = proxyThatRelays(route, url);
  if (proxy) return connectToProxy(proxy, signal);
  const socket = await connect(route, signal);
  return url.protocol === 'https:' ? startTls(socket, route, signal) : socket;
}

/** Keeps connections to one origin open between requests, until the signal aborts. */
export class ConnectionPool extends http.Agent {
  constructor(
    private readonly route: Route,
    private readonly url: URL,
    private readonly closed: AbortSignal,
  ) {
    super({ keepAlive: true, maxFreeSockets: 8, timeout: IDLE_MS });
    closed.addEventListener('abort', () => this.destroy());
  }

  override createConnection(_options: unknown, done: (error: Error | null, socket?: Duplex) => void) {
    connectForRequests(this.route, this.url, this.closed).then((socket) => done(null, socket), done);
    return undefined;
  }
}

async function openRequest({ route, url, method, headers, pool }: UpstreamRequest, signal: AbortSignal) {
  // A proxy would not relay an upgrade, so that is tunnelled.
  const isTunnelled = Boolean(headers.upgrade) && url.protocol === 'http:';
  const proxy = isTunnelled ? null : proxyThatRelays(route, url);
  const options = {
    method,
    path: `${proxy ? url.origin : ''}${url.pathname}${url.search}`,
    headers: { ...headers, ...proxy?.headers, host: url.host },
    signal,
  };
  if (pool && !isTunnelled) return http.request({ ...options, agent: pool });

  const socket = await (isTunnelled ? connect(route, signal) : connectForRequests(route, url, signal));
  try {
    const request = http.request({ ...options, createConnection: () => socket });
    // After an upgrade that the host declined, Node would leave the connection open.
    return request.on('response', (response) => response.on('close', () => socket.destroy()));
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Sends one request, and waits without a limit for the head of its answer. The signal also ends the body. */
export async function sendUpstream(upstream: UpstreamRequest, signal: AbortSignal): Promise<UpstreamAnswer> {
  const { route, url, headers, body } = upstream;
  const request = await openRequest(upstream, signal);
  const answer = await new Promise<UpstreamAnswer>((resolve, reject) => {
    request.on('error', reject);
    request.on('close', () => reject(new Error('the connection closed')));
    request.on('response', (response) => resolve({ response }));
    if (headers.upgrade) {
      request.on('upgrade', (response, upgraded, head) => {
        upgraded.unshift(head);
        resolve({ response, upgraded });
      });
    }
    if (body) body.pipe(request);
    else request.end();
  }).catch((error) => {
    throw upstreamError(`${formatEndpoint(route)} gave no valid answer`, error);
  });

  const { response, upgraded } = answer;
  const fail = (message: string) => {
    request.destroy();
    return new GatewayError(502, message);
  };
  const status = response.statusCode ?? 0;
  if (status < 200 && !upgraded) throw fail(`${formatEndpoint(route)} gave no valid answer (status ${status}).`);
  if (status === 407 && proxyThatRelays(route, url)) {
    throw fail(`The proxy of the server answered 407 for ${formatEndpoint(route)}.`);
  }
  // A host that answers early will not read the rest of the body.
  response.on('end', () => request.writableEnded || request.destroy());
  return answer;
}
