import { endToEndHeaders, withoutHeaders } from '@/common/http-headers';
import { digest } from '@/common/secret';
import type { LocalApi } from '@/domain/local-api';
import { endpointOf } from './admit';
import type { Exchange } from './exchange';
import { forwardRequest, relayAnswer } from './forward';
import { GatewayError } from './gateway-error';

/** With these, a request could pass for a person's, or for one from elsewhere. */
const IDENTIFYING_HEADER = /^(cookie|forwarded|via|x-forwarded-.*|x-real-ip)$/;

export const isToolPath = (path: string) => /^\/(mcp$|mcp\/|trpc\/|v1\/)/.test(path);

/** Passes a request to the Taskproof server, as this session and as nobody else. */
export async function forwardToTools(tools: LocalApi, exchange: Exchange, requested: URL) {
  const token = exchange.request.headers.authorization?.match(/^Bearer +(.*)$/i)?.[1];
  if (token === undefined || digest(token) !== digest(tools.token)) {
    throw new GatewayError(401, 'From a sandbox, Taskproof accepts only the token of its own session.');
  }
  const url = new URL(`${requested.pathname}${requested.search}`, tools.url);
  const route = { ...endpointOf(url), proxy: null };
  const headers = {
    ...withoutHeaders(endToEndHeaders(exchange.request), (name) => IDENTIFYING_HEADER.test(name)),
    authorization: `Bearer ${tools.token}`,
  };
  await relayAnswer(exchange, await forwardRequest(exchange, { route, url, headers }));
}
