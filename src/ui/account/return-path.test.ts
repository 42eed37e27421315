import { expect, test } from 'vitest';
import { returnPath } from './return-path';

test.each([
  '/tasks/abc-1?race',
  '/?workflow=w_1',
  `/tasks?${new URLSearchParams({ search: 'two words' })}`,
  `/search?${new URLSearchParams({ q: '"测试" a*' })}`,
])('signing in leads back to %s', (path) => expect(returnPath(path)).toBe(path));

test.each([
  null,
  '',
  'https://example.com/',
  '//example.com',
  '//example',
  '/\\example',
  '/%2Fexample',
  'javascript:1',
])('%j is no page of the app, and leads to the board', (next) => expect(returnPath(next)).toBe('/'));
