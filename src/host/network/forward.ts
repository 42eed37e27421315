import type { IncomingHttpHeaders } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { bodyFramingHeaders, endToEndHeaders, UPGRADE_HEADERS, withoutHeaders } from '@/common/http-headers';
import { type Exchange, SocketExchange } from './exchange';
import { sendUpstream, type UpstreamAnswer, type UpstreamRequest } from './upstream-request';

const framingHeaders = (exchange: Exchange) =>
  exchange instanceof SocketExchange ? UPGRADE_HEADERS : bodyFramingHeaders(exchange.request);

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
    exchange.sendHead(101, 'Switching Protocols', { ...headers, ...UPGRADE_HEADERS });
    return exchange.tunnel(upgraded);
  }
  const body = exchange.answer(response.statusCode ?? 502, response.statusMessage ?? '', headers);
  await pipeline(response, body, { signal: exchange.signal });
}
