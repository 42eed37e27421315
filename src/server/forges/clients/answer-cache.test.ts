import { expect, test } from 'vitest';
import { AnswerCache } from './answer-cache';

const answer = (bytes: number, headers: Record<string, string> = { etag: '"1"' }) => ({
  status: 200,
  headers: new Headers(headers),
  body: Buffer.alloc(bytes),
});

test('when it is full, it drops what was not stored again for longest', () => {
  const cache = new AnswerCache();
  for (const key of ['a', 'b', 'a', 'c']) cache.set(key, answer(6 * 1024 * 1024));
  expect(['a', 'b', 'c'].filter((key) => cache.get(key))).toEqual(['a', 'c']);

  for (let index = 0; index < 2000; index++) cache.set(`small ${index}`, answer(1));
  expect(['a', 'c', 'small 0'].filter((key) => cache.get(key))).toEqual(['small 0']);
});

test('an answer without an ETag ends the one before it', () => {
  const cache = new AnswerCache();
  cache.set('a', answer(1));
  cache.set('a', answer(1, {}));
  expect(cache.get('a')).toBeUndefined();
});
