/** An address as 128 bits. IPv4 is held in its IPv4-mapped form, so that both spellings are one address. */
type Bits = bigint;

const IPV4_MAPPED = 0xffffn << 32n;

/** The URL parser knows every spelling (decimal, hex, short forms), and gives back the usual one. */
export function canonicalHostname(text: string): string | null {
  if (/[\s/\\?#@]/.test(text)) return null;
  const needsBrackets = text.includes(':') && !/^\[.*\]$/.test(text);
  try {
    return new URL(`http://${needsBrackets ? `[${text}]` : text}/`).hostname;
  } catch {
    return null;
  }
}

function parseAddress(text: string): Bits | null {
  const withoutZone = text.includes(':') ? text.replace(/%.*/, '') : text;
  const host = canonicalHostname(withoutZone) ?? '';
  if (/^\d+\.\d+\.\d+\.\d+$/.test(host)) {
    return IPV4_MAPPED | host.split('.').reduce((bits, part) => (bits << 8n) | BigInt(part), 0n);
  }
  if (!host.startsWith('[')) return null;
  const [before = [], after = []] = host
    .slice(1, -1)
    .split('::')
    .map((groups) => (groups ? groups.split(':') : []));
  const zeros = Array<string>(8 - before.length - after.length).fill('0');
  return [...before, ...zeros, ...after].reduce((bits, group) => (bits << 16n) | BigInt(`0x${group}`), 0n);
}

export const isIpAddress = (text: string) => parseAddress(text) !== null;

function contains(range: string, address: Bits) {
  const [, start = '', length] = /^(.+)\/(\d{1,3})$/.exec(range) ?? [];
  const base = parseAddress(start);
  const freeBits = (start.includes(':') ? 128 : 32) - Number(length);
  return base !== null && freeBits >= 0 && base >> BigInt(freeBits) === address >> BigInt(freeBits);
}

/** `range` is in CIDR notation. False if either is malformed. */
export function isInRange(range: string, address: string) {
  const bits = parseAddress(address);
  return bits !== null && contains(range, bits);
}

/** `own` is an address of one of this machine's interfaces. */
type AddressClass =
  | 'public'
  | 'private'
  | 'reserved'
  | 'loopback'
  | 'link_local'
  | 'cloud_metadata'
  | 'unspecified'
  | 'multicast'
  | 'own'
  | 'invalid';

/** From IANA's special-purpose registries. The first that matches holds; an IPv6 address in none is reserved. */
const RANGES: [AddressClass, string[]][] = [
  ['loopback', ['127.0.0.0/8', '::1/128']],
  ['unspecified', ['0.0.0.0/8', '::/128']],
  ['link_local', ['169.254.0.0/16', 'fe80::/10']],
  // Those of Azure, Alibaba and AWS that are not link-local.
  ['cloud_metadata', ['168.63.129.16/32', '100.100.100.200/32', 'fd00:ec2::/32']],
  ['multicast', ['224.0.0.0/4', '255.255.255.255/32', 'ff00::/8']],
  ['private', ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7', 'fec0::/10']],
  ['reserved', ['192.0.0.0/24', '192.0.2.0/24', '192.88.99.0/24', '198.18.0.0/15', '198.51.100.0/24']],
  ['reserved', ['203.0.113.0/24', '240.0.0.0/4', '2001::/23', '2001:db8::/32', '3fff::/20']],
  ['public', ['0.0.0.0/0', '2000::/3']],
];

/** IPv6 ranges that carry an IPv4 address, and how many bits follow it. */
const IPV4_CARRIERS = [
  { range: '::/96', shift: 0n }, // IPv4-compatible
  { range: '::ffff:0:0:0/96', shift: 0n }, // IPv4-translated
  { range: '64:ff9b::/96', shift: 0n }, // NAT64
  { range: '2002::/16', shift: 80n }, // 6to4
];

function withoutCarrier(address: Bits): Bits {
  const isUnspecifiedOrLoopback = address <= 1n;
  const carrier = IPV4_CARRIERS.find(({ range }) => contains(range, address));
  return carrier && !isUnspecifiedOrLoopback ? IPV4_MAPPED | ((address >> carrier.shift) & 0xffffffffn) : address;
}

export function classifyAddress(address: string, ownAddresses: string[] = []): AddressClass {
  const bits = parseAddress(address);
  if (bits === null) return 'invalid';
  const target = withoutCarrier(bits);
  const found = RANGES.find(([, ranges]) => ranges.some((range) => contains(range, target)))?.[0] ?? 'reserved';
  const isOwn = ownAddresses.map(parseAddress).some((own) => own === bits || own === target);
  return isOwn && found !== 'loopback' ? 'own' : found;
}
