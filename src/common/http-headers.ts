import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;

export const UPGRADE_HEADERS = { connection: 'Upgrade', upgrade: 'websocket' };

export const withoutHeaders = (headers: IncomingHttpHeaders, isDropped: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !isDropped(name)));

/** The headers that are meant for the far end, and not for this one connection. */
export function endToEndHeaders({ headers }: Pick<IncomingMessage, 'headers'>): IncomingHttpHeaders {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  return withoutHeaders(headers, (name) => HOP_BY_HOP.test(name) || named.includes(name));
}

/** The headers that delimit a forwarded body. An unframed body would be read as a second, unchecked request. */
export function bodyFramingHeaders({ headers }: IncomingMessage): OutgoingHttpHeaders {
  const { 'transfer-encoding': encoding, 'content-length': length } = headers;
  if (encoding) return { 'transfer-encoding': 'chunked' };
  return length ? { 'content-length': length } : {};
}
