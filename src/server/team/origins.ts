import { networkInterfaces } from 'node:os';
import { isLoopback } from '@/domain/loopback';

export interface Address {
  /** Where a program on this machine reaches the server. */
  url: string;
  host: string;
  publicUrl: URL | undefined;
}

/** Where another device can reach the server. A laptop's addresses change, so ask each time. */
export function reachableOrigins({ url, host, publicUrl }: Address) {
  if (publicUrl) return [publicUrl.origin];
  const { hostname, port } = new URL(url);
  if (host !== '0.0.0.0' && host !== '::') return isLoopback(hostname) ? [] : [url];
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => `http://${address}:${port}`);
}
