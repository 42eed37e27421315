import { endToEndHeaders } from '@/common/http-headers';
import type { Endpoint } from '@/domain/network-address';
import { admit, endpointOf, type NetworkAccess } from './admit';
import { connect } from './connect';
import type { Exchange, SocketExchange } from './exchange';
import { forwardRequest, relayAnswer } from './forward';

export async function proxyTunnel(access: NetworkAccess, exchange: SocketExchange, endpoint: Endpoint) {
  // A tunnel names no scheme, and some clients tunnel plain HTTP too.
  const isTls = endpoint.port !== 80;
  const route = await admit(access, endpoint, isTls, exchange.signal);
  const upstream = await connect(route, exchange.signal);
  exchange.sendHead(200, 'Connection Established', {});
  await exchange.tunnel(upstream);
}

export async function proxyRequest(access: NetworkAccess, exchange: Exchange, url: URL) {
  const route = await admit(access, endpointOf(url), url.protocol === 'https:', exchange.signal);
  const headers = endToEndHeaders(exchange.request);
  await relayAnswer(exchange, await forwardRequest(exchange, { route, url, headers }));
}
