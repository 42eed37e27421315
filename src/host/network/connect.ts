import { once } from 'node:events';
import http from 'node:http';
import net, { type LookupFunction, type Socket } from 'node:net';
import tls from 'node:tls';
import { type Endpoint, formatEndpoint } from '@/domain/network-address';
import { GatewayError, upstreamError } from './gateway-error';
import type { ServerProxy } from './server-proxy';

/** How to reach a host. */
export interface Route extends Endpoint {
  proxy: ServerProxy | null;
  /** The addresses that were judged. Absent for a host that an owner configured, which is resolved as usual. */
  addresses?: string[];
}

const CONNECT_TIMEOUT_MS = 30_000;
/** Node gives up on an address after 250 ms if there is another, which is too soon for a distant host. */
const ADDRESS_TIMEOUT_MS = 2000;
const KEEP_ALIVE_MS = 60_000;

export const withoutBrackets = (host: string) => host.replace(/^\[|\]$/g, '');

/** Waits for one step of setting a socket up, and destroys the socket if that fails. */
async function completeStep<Result>(socket: Socket, step: Promise<Result>): Promise<Result> {
  const giveUp = () => socket.destroy(new Error(`no answer in ${CONNECT_TIMEOUT_MS / 1000} seconds`));
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
  // Whoever uses the socket hears of its errors. This covers the moments between two users.
  socket.on('error', () => {});
  try {
    return await step;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Answers with these addresses, since a second lookup could give others. */
function fixedLookup(addresses: string[]): LookupFunction {
  const answer = addresses.map((address) => ({ address, family: net.isIP(address) }));
  return (_name, _options, done) => setImmediate(done, null, answer);
}

async function openTcp({ host, port }: Endpoint, addresses: string[] | undefined, signal: AbortSignal) {
  signal.throwIfAborted();
  const socket = net.connect({
    host: withoutBrackets(host),
    port,
    lookup: addresses && fixedLookup(addresses),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: KEEP_ALIVE_MS,
  });
  await completeStep(socket, once(socket, 'connect', { signal }));
  return socket;
}

export async function startTls(socket: Socket, endpoint: Endpoint, signal: AbortSignal): Promise<Socket> {
  const host = withoutBrackets(endpoint.host);
  const secured = tls.connect({ socket, host, servername: net.isIP(host) ? undefined : host });
  try {
    await completeStep(secured, once(secured, 'secureConnect', { signal }));
    return secured;
  } catch (error) {
    throw upstreamError(`TLS with ${formatEndpoint(endpoint)} failed`, error);
  }
}

export async function connectToProxy(proxy: ServerProxy, signal: AbortSignal): Promise<Socket> {
  const socket = await openTcp(proxy, undefined, signal).catch((error) => {
    throw upstreamError('The proxy of the server did not answer', error);
  });
  return proxy.isTls ? startTls(socket, proxy, signal) : socket;
}

/** The proxy is given the name, not an address, since its own rules go by names. */
async function tunnelThrough(proxy: ServerProxy, destination: string, signal: AbortSignal) {
  const socket = await connectToProxy(proxy, signal);
  const request = http.request({
    method: 'CONNECT',
    path: destination,
    headers: { host: destination, connection: 'keep-alive', ...proxy.headers },
    createConnection: () => socket,
  });
  request.on('error', () => {}).end();
  const [{ statusCode }, , head] = await completeStep(socket, once(request, 'connect', { signal }));
  if (statusCode < 200 || statusCode > 299) {
    socket.destroy();
    throw new GatewayError(502, `The proxy of the server answered ${statusCode} for ${destination}.`);
  }
  socket.unshift(head);
  return socket;
}

/** A byte stream to the route's host. The signal covers only the connecting. */
export async function connect(route: Route, signal: AbortSignal): Promise<Socket> {
  const destination = formatEndpoint(route);
  try {
    return await (route.proxy
      ? tunnelThrough(route.proxy, destination, signal)
      : openTcp(route, route.addresses, signal));
  } catch (error) {
    throw upstreamError(`${destination} could not be reached`, error);
  }
}
