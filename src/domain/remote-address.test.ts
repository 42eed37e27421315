import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AppError } from './error';
import { keyOfRemote, looksLikeAddress, parseRemoteAddress } from './remote-address';

test.each([
  'https://example.com/acme/shop',
  'https://example.com/acme/shop.git',
  '\uFEFF HTTPS://Example.com:443/Acme/Shop.GIT/\r\n',
  'git clone https://example.com/acme/shop.git',
  'https://a-token@example.com/acme/shop?tab=readme#top',
  'https://example.com/acme/shop/tree/main/src',
  'https://example.com/acme/shop/-/merge_requests/3',
  'https://example.com/acme/shop/pull/7/files',
  'git@example.com:acme/shop.git',
  'ssh://git@example.com:2222/acme/shop.git',
])('%j is the same repository', (typed) => {
  const { key, name, url } = parseRemoteAddress(typed);
  expect([key, name.toLowerCase()]).toEqual(['example.com/acme/shop', 'shop']);
  expect(url).not.toMatch(/a-token|[\s?#]/);
});

test('groups, owners and web ports tell repositories apart', () => {
  const urls = ['example.com/a/shop', 'example.com/b/shop', 'example.com/a/tree/shop', 'example.com:3000/a/shop'];
  expect(new Set(urls.map((url) => keyOfRemote(`https://${url}`))).size).toBe(urls.length);
});

test.each([
  ['https://ann:hunter2@example.com/acme/shop', 'password'],
  ['ssh://ann:hunter2@example.com/acme/shop', 'password'],
  ['ann:hunter2@example.com:acme/shop', 'password'],
  ['file:///srv/shop', 'by its path'],
  ['FILE:/srv/shop', 'by its path'],
  ['ext::true', 'not the address'],
  ['fd::3', 'not the address'],
  ['--upload-pack=true', 'not the address'],
  ['ssh://-oOption/acme/shop', 'not the address'],
  ['ssh://-oOption@example.com/acme/shop', 'not the address'],
  ['git@-oOption:acme/shop', 'not the address'],
  ['git@example.com:--option', 'not the address'],
  ['https:/example.com/acme/shop', 'not the address'],
  ['https://example.com/acme/shop\nhost=other', 'not the address'],
  ['ftp://example.com/acme/shop', 'not the address'],
  ['/srv/shop', 'not the address'],
])('%j is refused, and not repeated', (typed, reason) => {
  expect(() => parseRemoteAddress(typed)).toThrow(reason);
  expect(() => parseRemoteAddress(typed)).not.toThrow('hunter2');
});

test('a folder is not taken for an address', () => {
  expect(['/srv/a:b', '~/code', './a:b', 'shop'].filter(looksLikeAddress)).toEqual([]);
  expect(['git@example.com:shop', ' https://example.com/shop'].every(looksLikeAddress)).toBe(true);
});

test('whatever is accepted names a plain folder, and reads the same a second time', () => {
  const starts = fc.constantFrom('https://host/', 'ssh://git@host/', 'git@host:', 'git://', '');
  const pieces = fc.constantFrom('/', '..', '.', '-', '.git', 'a', 'é', ':', '@', '%2e', '?', ' ');
  fc.assert(
    fc.property(starts, fc.array(pieces), (start, rest) => {
      const typed = start + rest.join('');
      if (keyOfRemote(typed) === null) return void expect(() => parseRemoteAddress(typed)).toThrow(AppError);
      const address = parseRemoteAddress(typed);
      expect(address.name).toMatch(/^\w[\w.-]*$/);
      expect(address.url).not.toMatch(/^-|^[\w.-]+::/);
      expect(parseRemoteAddress(address.url)).toEqual(address);
    }),
  );
});
