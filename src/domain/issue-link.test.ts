import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findIssueAddress, hostOfIssueLink } from './issue-link';

const forges = [
  { id: 'hub', url: 'https://github.com' },
  { id: 'lab', url: 'https://code.example.com' },
  { id: 'tea', url: 'https://code.example.com/Gitea' },
  { id: 'local', url: 'http://localhost:3000' },
];

test.each([
  ['https://github.com/acme/shop/issues/12', 'hub', 'acme/shop', 'issue', 12],
  [' <https://GitHub.com/Acme/Shop/Issues/12/#issuecomment-5>\r\n', 'hub', 'Acme/Shop', 'issue', 12],
  ['\ufeffwww.github.com/acme/shop/pull/7/files?w=1#diff-1', 'hub', 'acme/shop', 'pull', 7],
  ['http://github.com/acme/shop.js/pull/7.diff', 'hub', 'acme/shop.js', 'pull', 7],
  ['https://github.com/issues/pull/issues/3', 'hub', 'issues/pull', 'issue', 3],
  ['https://code.example.com/a/b/c/-/merge_requests/9/diffs', 'lab', 'a/b/c', 'pull', 9],
  ['https://code.example.com/a/b/issues/4/-/issues/9', 'lab', 'a/b/issues/4', 'issue', 9],
  ['https://code.example.com/a/b/-/work_items/9', 'lab', 'a/b', 'issue', 9],
  ['https://code.example.com/gitea/acme/shop/pulls/2/commits', 'tea', 'acme/shop', 'pull', 2],
  ['localhost:3000/acme/shop/issues/1', 'local', 'acme/shop', 'issue', 1],
])('%s is understood', (pasted, forgeId, path, kind, number) => {
  expect(findIssueAddress(pasted, forges)).toEqual({ forgeId, path, kind, number });
});

test.each([
  'https://github.com.example.org/acme/shop/issues/1',
  'https://github.com@example.org/acme/shop/issues/1',
  'http://localhost:3001/acme/shop/issues/1',
])('%s is an issue on another host', (pasted) => {
  expect(findIssueAddress(pasted, forges)).toBeNull();
  expect(hostOfIssueLink(pasted)).not.toBeNull();
});

test.each([
  '',
  'https://github.com/acme/shop',
  'https://github.com/acme/shop/issues/new',
  'https://github.com/acme/shop/issues/0',
  'https://github.com/acme/shop/issues/12345678901',
  'https://github.com/acme/%2e%2e/issues/1',
  'https://github.com/acme/a%2Fb/issues/1',
  'ftp://github.com/acme/shop/issues/1',
  'Fix https://github.com/acme/shop/issues/1',
  'src/ui/board/issues/1',
])('"%s" is no issue', (pasted) => {
  expect(findIssueAddress(pasted, forges)).toBeNull();
  expect(hostOfIssueLink(pasted)).toBeNull();
});

test('no address leads out of a repository’s part of the API', () => {
  const part = fc.constantFrom('acme', '..', '.', '%2e%2e', '-', 'issues', 'pull', '7', '', '?', '#', '\\');
  fc.assert(
    fc.property(fc.array(part, { maxLength: 6 }), (parts) => {
      const path = findIssueAddress(`https://github.com/a/${parts.join('/')}/issues/1`, forges)?.path ?? 'a/b';
      expect(path).toMatch(/^[\w-]+(\/[\w-]+)+$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
