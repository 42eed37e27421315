import { unescape as percentDecode } from 'node:querystring';
import type { Environment } from '@/common/environment';
import { isInRange } from '@/domain/ip-address';
import { type Endpoint, parseAllowedHost } from '@/domain/network-address';
import { GatewayError } from './gateway-error';

/** The proxy through which the server itself reaches the network. */
export interface ServerProxy extends Endpoint {
  isTls: boolean;
  /** Its credentials, if it has any. */
  headers: Record<string, string>;
}

export const portOf = (url: URL) => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/** As in curl, a name covers its subdomains, with or without a leading dot. */
function isExempt(noProxy: string, { host, port }: Endpoint) {
  return noProxy.split(/[\s,]+/).some((text) => {
    if (text === '*' || isInRange(text, host)) return true;
    const entry = parseAllowedHost(text.replace(/^\*?\./, ''));
    return entry !== null && [`.${host}`, `.${host}:${port}`].some((name) => name.endsWith(`.${entry}`));
  });
}

export function serverProxyFor(env: Environment, endpoint: Endpoint, isTls: boolean): ServerProxy | null {
  const names = isTls ? ['https_proxy', 'HTTPS_PROXY'] : ['http_proxy', 'HTTP_PROXY'];
  const name = [...names, 'all_proxy', 'ALL_PROXY'].find((candidate) => env[candidate]);
  const value = name && env[name];
  if (!value || isExempt(env.no_proxy || env.NO_PROXY || '', endpoint)) return null;

  const text = value.includes('://') ? value : `http://${value}`;
  if (!URL.canParse(text)) throw new GatewayError(502, `The ${name} of the server is not a URL.`);
  const url = new URL(text);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    const scheme = url.protocol.slice(0, -1);
    throw new GatewayError(
      502,
      `The ${name} of the server is a ${scheme} proxy. The sandbox needs an http or https one.`,
    );
  }
  const credentials = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  return {
    host: url.hostname,
    port: portOf(url),
    isTls: url.protocol === 'https:',
    headers: url.username || url.password ? { 'proxy-authorization': `Basic ${credentials}` } : {},
  };
}
