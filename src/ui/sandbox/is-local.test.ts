import { expect, test } from 'vitest';
import { isLocal } from './is-local';

test.each([
  ['localhost:80', 'asking', 'yes'],
  ['127.0.0.1:5432', 'asking', 'yes'],
  ['[::1]:443', 'declined', 'yes'],
  ['10.0.0.7:443', 'not_listed', 'yes'],
  ['wiki.example.com:443', 'not_public', 'yes'],
  ['db.example.com:5432', 'asking', 'perhaps'],
  ['example.com:443', 'asking', 'no'],
] as const)('%s, %s: %s', (destination, status, expected) => {
  expect(isLocal({ destination, status, taskId: null, requestedAt: '' })).toBe(expected);
});
