import { expect, test } from 'vitest';
import { isNamedAsCode, missingNameIn } from './missing-name';

test.for([
  'all.twice is not a function',
  '(0 , __vi_import_0__.twice) is not a function',
  "AttributeError: module 'double' has no attribute 'twice'",
  "ImportError: cannot import name 'twice' from 'double'",
  "ModuleNotFoundError: No module named 'shop.twice'",
  "The requested module './a.mjs' does not provide an export named 'twice'",
  "<module 'double'> does not have the attribute 'twice'",
  'Property `twice` does not exist in the provided object',
  './a_test.go:9:2: undefined: shop.twice',
  'cannot find function `twice` in this scope',
  "Cannot find module '../lib/twice.js'",
])('the missing name is found in: %s', (message) => {
  expect(missingNameIn(message)).toBe('twice');
});

test('a description names code by a bracket or backticks, and not by a plain word', () => {
  const descriptions = [
    'Add twice(n).',
    'Add `shop.twice`.',
    'Do it twice.',
    'Fix `a` twice, and `b`.',
    'Add retwice()',
  ];
  expect(descriptions.map((text) => isNamedAsCode(text, 'twice'))).toEqual([true, true, false, false, false]);
});
