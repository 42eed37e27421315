import type { Endpoint } from '@/domain/network-address';
import { GATEWAY_URL } from './address';
import { GatewayError } from './gateway-error';

const GATEWAY_PORT = Number(new URL(GATEWAY_URL).port);

/** Some clients send even requests for the gateway itself through their proxy, which is the gateway. */
export const isGateway = ({ host, port }: Endpoint) =>
  port === GATEWAY_PORT && (host === '127.0.0.1' || host === 'localhost');

/** A request's target as an absolute URL, with `.` and `..` resolved. A bare path is one of the gateway's own. */
export function parseTarget(target: string): URL {
  const text = target.startsWith('/') ? `${GATEWAY_URL}${target}` : target.replace(/^ws(s?):/i, 'http$1:');
  if (!URL.canParse(text)) throw new GatewayError(400, 'The request names neither a URL nor a path.');
  return new URL(text);
}

/** Whether a `..` is left that the URL parser does not see, but a server that decodes more eagerly would. */
export function hidesParentSegment(path: string) {
  const decoded = path.replace(/%(?:25)*([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return /[/\\]\.\.($|[/\\;?#\s\0])/.test(decoded);
}
