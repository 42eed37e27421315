import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { type Exchange, SocketExchange } from './exchange';
import { sendUpstream, type UpstreamAnswer, type UpstreamRequest } from './upstream-request';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;

export const withoutHeaders = (headers: IncomingHttpHeaders, isDropped: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !isDropped(name)));

/** The headers that are meant for the far end, and not for this one connection. */
export function endToEndHeaders({ headers }: IncomingMessage): IncomingHttpHeaders {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  return withoutHeaders(headers, (name) => HOP_BY_HOP.test(name) || named.includes(name));
}

/** Taken from what was parsed. A body that went out unframed would be read as a second, unchecked request. */
function framingHeaders(exchange: Exchange): OutgoingHttpHeaders {
  if (exchange instanceof SocketExchange) return { connection: 'Upgrade', upgrade: 'websocket' };
  const { 'transfer-encoding': encoding, 'content-length': length } = exchange.request.headers;
  if (encoding) return { 'transfer-encoding': 'chunked' };
  return length ? { 'content-length': length } : {};
}

type Target = Pick<UpstreamRequest, 'route' | 'url' | 'pool'> & { headers: IncomingHttpHeaders };

export function forwardRequest(exchange: Exchange, target: Target): Promise<UpstreamAnswer> {
  const upstream = {
    ...target,
    method: exchange.request.method ?? 'GET',
    headers: { ...withoutHeaders(target.headers, (name) => name === 'content-length'), ...framingHeaders(exchange) },
    body: exchange instanceof SocketExchange ? undefined : exchange.request,
  };
  return sendUpstream(upstream, exchange.signal);
}

export async function relayAnswer(
  exchange: Exchange,
  { response, upgraded }: UpstreamAnswer,
  headers = endToEndHeaders(response),
) {
  if (upgraded && exchange instanceof SocketExchange) {
    exchange.sendHead(101, 'Switching Protocols', { ...headers, connection: 'Upgrade', upgrade: 'websocket' });
    return exchange.tunnel(upgraded);
  }
  const body = exchange.answer(response.statusCode ?? 502, response.statusMessage ?? '', headers);
  await pipeline(response, body, { signal: exchange.signal });
}
