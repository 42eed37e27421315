import { expect, test } from 'vitest';
import { pathFromTyped } from './typed-path';

test.each([
  ['', '/'],
  [' cart?step=2 ', '/cart?step=2'],
  ['/a/b#c', '/a/b#c'],
  ['HTTP://localhost:5173/cart', '/cart'],
  ['localhost:3000?x=1', '/?x=1'],
  ['localhost-notes', '/localhost-notes'],
])('%j in the address bar means %j', (typed, path) => expect(pathFromTyped(typed)).toBe(path));
