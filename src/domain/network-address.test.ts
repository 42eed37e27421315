import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyAddress } from './ip-address';
import {
  entryToAllow,
  isListed,
  judgeConnection,
  loopbackPorts,
  parseAllowedHost,
  parseDestination,
} from './network-address';
import { type NetworkPolicy, networkPolicies } from './sandbox';

const PUBLIC = '93.184.216.34';
const OWN = ['127.0.0.1', '8.8.4.4', '192.168.1.9', '2606:4700::9'];

const judge = (network: NetworkPolicy, allowedHosts: string[], destination: string, addresses: string[]) =>
  judgeConnection({ network, allowedHosts }, { destination, addresses, ownAddresses: OWN });

test.each([
  ['public', [PUBLIC, '172.15.255.255', '172.32.0.0', '100.128.0.0', '2606:4700::1', '64:ff9b::808:808']],
  ['loopback', ['127.0.0.1', '127.255.0.1', '::1', '[::1]', '2130706433', '0x7f.1', '0177.0.0.1', '127.1']],
  ['private', ['10.0.0.1', '172.16.0.0', '172.31.255.255', '192.168.0.1', '100.64.0.1', 'fd12::1', 'fec0::1']],
  ['link_local', ['169.254.169.254', 'fe80::1', 'fe80::1%eth0', '::ffff:169.254.0.1', '2002:a9fe:1::']],
  ['cloud_metadata', ['168.63.129.16', '100.100.100.200', 'fd00:ec2::254']],
  ['unspecified', ['0.0.0.0', '0', '0.1.2.3', '::']],
  ['multicast', ['224.0.0.1', '255.255.255.255', 'ff02::1']],
  ['reserved', ['192.0.2.1', '198.19.0.1', '240.0.0.1', '2001:db8::1', '2001::1', '64:ff9b:1::1', '100::1']],
  ['own', ['8.8.4.4', '::ffff:8.8.4.4', '192.168.1.9', '2606:4700:0::9']],
  ['invalid', ['', 'example.com', '1.2.3.256', ':::']],
])('%s addresses', (expected, addresses) => {
  expect(addresses.filter((address) => classifyAddress(address, OWN) !== expected)).toEqual([]);
});

test('every spelling of an IPv4 address has its class, and gets its verdict', () => {
  const firstByte = fc.oneof(fc.constantFrom(0, 10, 100, 127, 169, 172, 192, 224), fc.nat(255));
  fc.assert(
    fc.property(firstByte, fc.nat(255), fc.nat(255), fc.integer({ min: 2, max: 255 }), (a, b, c, d) => {
      const dotted = `${a}.${b}.${c}.${d}`;
      const number = ((a * 256 + b) * 256 + c) * 256 + d;
      const groups = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
      const spellings = [
        `${number}`,
        `0x${number.toString(16)}`,
        `0${a.toString(8)}.${number % 2 ** 24}`,
        `[::ffff:${dotted}]`,
        `[::${groups}]`,
        `[64:ff9b::${groups}]`,
        `[2002:${groups}::1]`,
      ];
      const expected = classifyAddress(dotted, OWN);
      for (const spelling of spellings) {
        expect(classifyAddress(spelling, OWN)).toBe(expected);
        expect(judge('public', [], `${spelling}:443`, [])).toBe(expected === 'public' ? 'admit' : 'not_public');
      }
    }),
  );
});

test('an allowed host is made canonical, or is none', () => {
  const canonical = {
    ' Example.COM. ': 'example.com',
    'example.com:0080': 'example.com:80',
    '*.Bücher.example:8443': '*.xn--bcher-kva.example:8443',
    'https://ann:p@ss@Example.com/a:1?b@c': 'example.com',
    'https://example.com:443/': 'example.com:443',
    'postgres://localhost:5432/app': 'localhost:5432',
    '0x7f.1:80': '127.0.0.1:80',
    '0:0::1': '[::1]',
    '[FD00::0:1]:22': '[fd00::1]:22',
  };
  for (const [text, expected] of Object.entries(canonical)) expect(parseAllowedHost(text)).toBe(expected);
  const malformed = [
    '',
    '*',
    '*.',
    'a.*.com',
    '*.10.0.0.1',
    '10.0.0.0/8',
    'a b',
    'a..b',
    'a@b',
    '-a',
    'a;b',
    'http://',
  ];
  const badPorts = ['a:', 'a:0', 'a:65536', 'a:x', '[::1]:', '[::1]:80:80', '[::1]:0000080'];
  expect([...malformed, ...badPorts].filter((text) => parseAllowedHost(text) !== null)).toEqual([]);
  expect(['example.com', '*.example.com:443'].map(parseDestination)).toEqual([null, null]);
});

test('a canonical entry parses to itself, and allowing a destination lists it', () => {
  const pieces = fc.constantFrom('a', 'B', 'ü', '1', '0x', '.', '。', '*.', ':', '::', '[', ']', '%2e', ':80', ':22');
  const texts = fc.oneof(fc.string({ unit: pieces, maxLength: 6 }), fc.string({ unit: 'binary' }), fc.webUrl());
  fc.assert(
    fc.property(texts, fc.constantFrom(80, 443, 22), (text, port) => {
      const entry = parseAllowedHost(text);
      if (entry !== null) expect(parseAllowedHost(entry)).toBe(entry);
      const destination = `${text}:${port}`;
      expect(isListed([entryToAllow(destination)], destination)).toBe(parseDestination(destination) !== null);
    }),
  );
});

test('what entries list, what Allow adds, and which ports are bridged', () => {
  const allowed = ['example.com', '*.example.org', 'db.example.net:5432'];
  const listed = ['example.com:80', 'EXAMPLE.com.:443', 'a.b.example.org:443', 'db.example.net:5432'];
  const others = ['example.com:22', 'a.example.com:443', 'example.org:443', 'anexample.org:443', 'db.example.net:443'];
  expect([...listed, ...others].filter((destination) => isListed(allowed, destination))).toEqual(listed);

  const asked = ['example.com:443', 'example.com:22', '10.0.0.1:443', '[::1]:80'];
  expect(asked.map(entryToAllow)).toEqual(['example.com', ...asked.slice(1)]);

  const entries = [
    'localhost:5432',
    '127.0.0.1:5432',
    '127.0.0.1:11434',
    'localhost',
    '127.example.com:1',
    '10.0.0.1:2',
  ];
  expect(loopbackPorts(entries)).toEqual([
    { host: 'localhost', port: 5432 },
    { host: '127.0.0.1', port: 11434 },
  ]);
});

test.each<[NetworkPolicy, string[], string, string[], string]>([
  ['public', [], 'example.com:22', [PUBLIC], 'admit'],
  ['public', [], 'example.com:443', [], 'admit'],
  ['public', [], 'example.com:443', [PUBLIC, '10.0.0.1'], 'not_public'],
  ['public', [], 'example.com:443', ['8.8.4.4'], 'not_public'],
  ['public', [], 'app.localhost:443', [], 'not_public'],
  ['list', [], 'example.com:443', [PUBLIC], 'not_listed'],
  ['ask', ['example.com'], 'example.com:22', [PUBLIC], 'not_listed'],
  ['list', ['example.com'], 'example.com:443', [PUBLIC], 'admit'],
  ['list', ['git.corp'], 'git.corp:443', ['10.0.0.1'], 'not_public'],
  ['list', ['*.corp:443'], 'git.corp:443', ['10.0.0.1'], 'not_public'],
  ['list', ['git.corp:443'], 'git.corp:443', ['10.0.0.1', PUBLIC], 'admit'],
  ['list', ['10.0.0.1'], '10.0.0.1:443', ['10.0.0.1'], 'admit'],
  ['public', ['localhost:5432'], 'localhost:5432', ['::1', '127.0.0.1'], 'admit'],
  ['public', ['localhost:5432'], 'localhost:5433', ['127.0.0.1'], 'not_public'],
  ['public', ['127.0.0.1:80'], 'example.com:80', ['127.0.0.1'], 'not_public'],
  ['public', ['192.168.1.9:22'], '192.168.1.9:22', ['192.168.1.9'], 'admit'],
])('under %s with %j, %s at %j: %s', (network, allowedHosts, destination, addresses, expected) => {
  expect(judge(network, allowedHosts, destination, addresses)).toBe(expected);
});

test('no rule lets a name lead to this machine or its link', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...networkPolicies),
      fc.subarray(['a.example.com', 'a.example.com:443', '*.example.com:443', 'localhost:443', '127.0.0.1:443']),
      fc.array(fc.oneof(fc.ipV4(), fc.ipV6()), { maxLength: 2 }),
      fc.constantFrom(...OWN, '::1', '0.0.0.0', '169.254.169.254', 'fe80::1', 'fd00:ec2::254'),
      (network, allowedHosts, others, local) => {
        expect(judge(network, allowedHosts, 'a.example.com:443', [...others, local])).not.toBe('admit');
      },
    ),
  );
});
