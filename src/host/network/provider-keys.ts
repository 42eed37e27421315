import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Environment } from '@/common/environment';
import { endToEndHeaders } from '@/common/http-headers';
import { endpointOf } from './admit';
import type { Exchange } from './exchange';
import { forwardRequest, relayAnswer } from './forward';
import { GatewayError, upstreamError } from './gateway-error';
import { serverProxyFor } from './server-proxy';
import { ConnectionPool } from './upstream-request';

/** An API key that stays outside the sandbox. The agent holds the placeholder, and calls `/provider/<name>`. */
export interface ProviderKey {
  name: string;
  baseUrl: string;
  placeholder: string;
  key: string;
}

const CREDENTIAL_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];
/** Local providers take dummy keys such as "1". Hiding one of those would garble the answer. */
const SHORTEST_SECRET = 8;
const MAX_ERROR_BYTES = 1024 * 1024;

function headersWithKey(headers: IncomingHttpHeaders, { placeholder, key }: ProviderKey) {
  const replaced = { ...headers };
  for (const name of CREDENTIAL_HEADERS) {
    const words = headers[name]?.toString().split(' ');
    if (words) replaced[name] = words.map((word) => (word === placeholder ? key : word)).join(' ');
  }
  return replaced;
}

/** Leaves the spelling of the other parameters as it is. */
function queryWithKey(search: string, { placeholder, key }: ProviderKey) {
  const pairs = search.slice(1).split('&');
  const holdsPlaceholder = (pair: string) => new URLSearchParams(pair).get('key') === placeholder;
  return pairs.map((pair) => (holdsPlaceholder(pair) ? `key=${encodeURIComponent(key)}` : pair)).join('&');
}

function hideKey(text: string, { placeholder, key }: ProviderKey) {
  if (key.length < SHORTEST_SECRET) return text;
  return text.replaceAll(key, () => placeholder).replaceAll(encodeURIComponent(key), () => placeholder);
}

function headersWithoutKey(headers: IncomingHttpHeaders, provider: ProviderKey): IncomingHttpHeaders {
  const hide = (value: string) => hideKey(value, provider);
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = '']) => [name, Array.isArray(value) ? value.map(hide) : hide(value)]),
  );
}

/** As latin1, which keeps every byte. */
async function readErrorBody(response: IncomingMessage) {
  let text = '';
  for await (const chunk of response.setEncoding('latin1')) {
    text += chunk;
    if (text.length > MAX_ERROR_BYTES) throw new Error('its body is over 1 MB');
  }
  return text;
}

/** Passes requests under `/provider/<name>` to that provider, with its key in place of the placeholder. */
export class ProviderRelay {
  private readonly pools = new Map<ProviderKey, ConnectionPool>();

  constructor(
    private readonly providers: ProviderKey[],
    private readonly env: Environment,
    private readonly closed: AbortSignal,
  ) {}

  async forward(exchange: Exchange, requested: URL) {
    const [, name, rest = ''] = /^\/provider\/([^/]*)(.*)$/.exec(requested.pathname) ?? [];
    const provider = this.providers.find((candidate) => candidate.name === name);
    if (!provider) throw new GatewayError(404, `This session has no provider named "${name}".`);

    const answer = await forwardRequest(exchange, {
      ...this.targetOf(provider, rest, requested.search),
      // Uncompressed, so that the key can be found in an error.
      headers: { ...headersWithKey(endToEndHeaders(exchange.request), provider), 'accept-encoding': 'identity' },
    });
    const { statusCode = 502, statusMessage = '' } = answer.response;
    const headers = headersWithoutKey(endToEndHeaders(answer.response), provider);
    if (statusCode < 300) return relayAnswer(exchange, answer, headers);

    // Errors and redirects often quote the request, key and all.
    const text = await readErrorBody(answer.response).catch((error) => {
      throw upstreamError(`The provider "${name}" answered ${statusCode}, which could not be read`, error);
    });
    const body = Buffer.from(hideKey(text, provider), 'latin1');
    const phrase = hideKey(statusMessage, provider);
    exchange.answer(statusCode, phrase, { ...headers, 'content-length': body.length }).end(body);
  }

  private targetOf(provider: ProviderKey, rest: string, search: string) {
    const url = new URL(provider.baseUrl);
    if (rest) url.pathname = `${url.pathname.replace(/\/$/, '')}${rest}`;
    url.search = [url.search.slice(1), queryWithKey(search, provider)].filter(Boolean).join('&');

    const endpoint = endpointOf(url);
    const route = { ...endpoint, proxy: serverProxyFor(this.env, endpoint, url.protocol === 'https:') };
    const pool = this.pools.get(provider) ?? new ConnectionPool(route, url, this.closed);
    this.pools.set(provider, pool);
    return { route, url, pool };
  }
}
