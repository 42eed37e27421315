import { canonicalHostname, classifyAddress, isIpAddress } from './ip-address';
import type { SandboxSettings } from './sandbox';

/** `host` is canonical: lower case, punycode, no trailing dot, IPv6 in brackets. */
export interface Endpoint {
  host: string;
  port: number;
}

interface Entry {
  /** May start with `*.`. */
  host: string;
  port: number | null;
}

/** What an entry without a port admits. */
const WEB_PORTS = [80, 443];
const NAME = /^(?=.{1,253}$)\w[\w-]{0,62}(\.\w[\w-]{0,62})*$/;

function parseHost(text: string): string | null {
  const host = canonicalHostname(text)?.replace(/\.$/, '');
  return host && (host.startsWith('[') || NAME.test(host)) ? host : null;
}

function parseEntry(text: string): Entry | null {
  // An IPv6 address without brackets has no port.
  const [, name = text, digits] = /^(\[.*\]|[^:]*):(\d{1,5})$/.exec(text) ?? [];
  const port = digits === undefined ? null : Number(digits);
  if (port !== null && (port < 1 || port > 65_535)) return null;
  const isWildcard = name.startsWith('*.');
  const host = parseHost(isWildcard ? name.slice(2) : name);
  if (!host || (isWildcard && isIpAddress(host))) return null;
  return { host: isWildcard ? `*.${host}` : host, port };
}

const parseEntries = (allowedHosts: string[]) => allowedHosts.flatMap((text) => parseEntry(text) ?? []);

export const formatEndpoint = ({ host, port }: Endpoint) => `${host}:${port}`;

/** `HOST:PORT` as a program asks for it. Never a wildcard, which an owner might allow without noticing. */
export function parseDestination(text: string): Endpoint | null {
  const entry = parseEntry(text);
  return entry?.port && !entry.host.startsWith('*') ? { host: entry.host, port: entry.port } : null;
}

/** The canonical `HOST` or `HOST:PORT` of what a person typed or pasted, or null if it is neither. */
export function parseAllowedHost(text: string): string | null {
  const trimmed = text.trim();
  // Not the URL parser, which drops a port that is the scheme's default.
  const urlAuthority = /^[a-z][a-z\d+.-]*:\/\/(?:[^/\\?#]*@)?([^/\\?#]*)/i.exec(trimmed)?.[1];
  const entry = parseEntry(urlAuthority ?? trimmed);
  if (!entry) return null;
  return entry.port === null ? entry.host : `${entry.host}:${entry.port}`;
}

/** The allowed ports of the server's own loopback, each once. A sandbox gets the same ports on its own loopback. */
export function loopbackPorts(allowedHosts: string[]): Endpoint[] {
  return parseEntries(allowedHosts)
    .filter(({ host }) => host === 'localhost' || host === '[::1]' || (host.startsWith('127.') && isIpAddress(host)))
    .flatMap(({ host, port }) => (port === null ? [] : [{ host, port }]))
    .filter(({ port }, index, all) => all.findIndex((other) => other.port === port) === index);
}

/** What "Allow" adds for a `HOST:PORT` that was asked about. A name that leads to a private address needs its port. */
export function entryToAllow(destination: string): string {
  const endpoint = parseDestination(destination);
  if (!endpoint) return destination;
  return WEB_PORTS.includes(endpoint.port) && !isIpAddress(endpoint.host) ? endpoint.host : formatEndpoint(endpoint);
}

function matchingEntries(allowedHosts: string[], { host, port }: Endpoint) {
  return parseEntries(allowedHosts)
    .filter((entry) => (entry.port === null ? WEB_PORTS.includes(port) : entry.port === port))
    .filter((entry) => (entry.host.startsWith('*.') ? host.endsWith(entry.host.slice(1)) : entry.host === host));
}

export function isListed(allowedHosts: string[], destination: string): boolean {
  const endpoint = parseDestination(destination);
  return endpoint !== null && matchingEntries(allowedHosts, endpoint).length > 0;
}

export type NetworkSettings = Pick<SandboxSettings, 'network' | 'allowedHosts'>;

/** The part of the decision that comes before a name is resolved, since a lookup can itself carry data out. */
export const passesPolicy = ({ network, allowedHosts }: NetworkSettings, destination: string) =>
  network === 'public' || isListed(allowedHosts, destination);

interface Connection {
  destination: string;
  /** All that its host resolves to. Empty if that is left to the server's own proxy. */
  addresses: string[];
  /** Those of this machine's interfaces. */
  ownAddresses: string[];
}

export function judgeConnection(
  settings: NetworkSettings,
  { destination, addresses, ownAddresses }: Connection,
): 'admit' | 'not_listed' | 'not_public' {
  const endpoint = parseDestination(destination);
  if (!endpoint || !passesPolicy(settings, destination)) return 'not_listed';

  const { host, port } = endpoint;
  const exactEntries = matchingEntries(settings.allowedHosts, endpoint).filter((entry) => entry.host === host);
  // Nobody else decides where these lead, so the owner who listed one meant that very address.
  if (exactEntries.length > 0 && (isIpAddress(host) || host === 'localhost')) return 'admit';

  // A proxy would take these names for its own loopback, whatever they resolve to here.
  if (host === 'localhost' || host.endsWith('.localhost')) return 'not_public';
  const isListedWithPort = exactEntries.some((entry) => entry.port === port);
  const admitted = isListedWithPort ? ['public', 'private', 'reserved'] : ['public'];
  const judged = isIpAddress(host) ? [host, ...addresses] : addresses;
  return judged.every((address) => admitted.includes(classifyAddress(address, ownAddresses))) ? 'admit' : 'not_public';
}
