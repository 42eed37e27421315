import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isUnencrypted, locateRemote, normalizeForgeUrl } from './forge-address';

const forges = [
  { id: 'hub', kind: 'github', url: 'https://github.com' },
  { id: 'lab', kind: 'gitlab', url: 'https://example.com/GitLab' },
  { id: 'tea', kind: 'gitea', url: 'http://git.example.com:3000' },
  { id: 'six', kind: 'gitea', url: 'http://[::1]:3000' },
  { id: 'left', kind: 'gitea', url: 'https://two.example.com/left' },
  { id: 'right', kind: 'gitea', url: 'https://two.example.com/right' },
];

test.each([
  ['https://github.com/acme/shop', 'hub', 'acme/shop'],
  ['HTTPS://GitHub.com:443/Acme/Shop.git/\n', 'hub', 'acme/shop'],
  ['https://ann:a%40secret@www.github.com/acme/shop.js.git', 'hub', 'acme/shop.js'],
  ['git@github.com:acme/.github.git', 'hub', 'acme/.github'],
  ['org-12@GITHUB.com:/acme/shop', 'hub', 'acme/shop'],
  ['github.com:acme/shop', 'hub', 'acme/shop'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'hub', 'acme/shop'],
  ['https://example.com/gitlab/acme/web/shop.git', 'lab', 'acme/web/shop'],
  ['git@example.com:acme/web/shop.git', 'lab', 'acme/web/shop'],
  ['git@example.com:gitlab/shop.git', 'lab', 'gitlab/shop'],
  // Over SSH, a first part that is spelled like the prefix is a group.
  ['git@example.com:gitlab/web/shop.git', 'lab', 'gitlab/web/shop'],
  ['http://git.example.com:3000/acme/shop.git', 'tea', 'acme/shop'],
  ['ssh://git@git.example.com:2222/acme/shop.git', 'tea', 'acme/shop'],
  ['git@[::1]:acme/shop.git', 'six', 'acme/shop'],
  ['https://two.example.com/right/acme/shop', 'right', 'acme/shop'],
])('%j is on %s', (remote, forgeId, path) => expect(locateRemote(forges, remote)).toEqual({ forgeId, path }));

test.each([
  '',
  '/srv/github.com/acme/shop',
  './github.com:acme/shop',
  'file://github.com/acme/shop',
  'https://github.com/acme',
  'https://github.com/acme/shop/issues/7',
  'https://github.com/acme/sh%2Fop',
  'https://github.com.example.org/acme/shop',
  'https://github.com@example.org/acme/shop',
  'https://example.com/gitlabs/acme/shop',
  'https://example.com/gitlab/acme/shop/-/issues/7',
  'http://git.example.com:3001/acme/shop',
  'git@two.example.com:acme/shop',
])('%j is on none', (remote) => expect(locateRemote(forges, remote)).toBeNull());

test.each([
  [' GitHub.com/\r\n', 'https://github.com'],
  ['http://api.github.com', 'https://github.com'],
  ['https://gitlab.com/acme/shop', 'https://gitlab.com'],
  ['git.example.com:3000', 'https://git.example.com:3000'],
  ['https://Example.com:443/Git/api/v1/?page=1#top', 'https://example.com/Git'],
  ['https://ann:secret@example.com', null],
  ['ssh://example.com', null],
  ['not an address', null],
  ['', null],
])('the address %j is stored as %j', (typed, stored) => expect(normalizeForgeUrl(typed)).toBe(stored));

test('plain HTTP is unencrypted, but for loopback', () => {
  const urls = ['http://git.example.com', 'https://git.example.com', 'http://localhost:3000', 'http://[::1]:3000'];
  expect(urls.map(isUnencrypted)).toEqual([true, false, false, false]);
});

test('whatever a remote holds, a path is only names', () => {
  const start = fc.constantFrom('https://github.com/', 'git@github.com:', 'https://example.com/gitlab/', '');
  const pieces = fc.array(fc.oneof(fc.constantFrom('/', '/', 'acme', '..', '.git', '%2e', '@', ':'), fc.string()));
  fc.assert(
    fc.property(start, pieces, (first, rest) => {
      const names = locateRemote(forges, first + rest.join(''))?.path.split('/') ?? [];
      expect(names.filter((name) => !/^[a-z\d_.-]+$/.test(name) || /^\.+$/.test(name))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
