export const SOURCE_FILE = 'cart.mjs';
export const BUG = 'return subtotal - discountPercent;';
export const FIX = 'return Math.round(subtotal * (1 - discountPercent / 100));';

export const sampleTask = {
  title: 'Fix the discount in the cart total',
  prompt: 'A 10% discount takes 10 cents off the cart instead of a tenth. Fix it so that the tests pass.',
};

export const sampleFiles = {
  'README.md': '# Sample shop\n\nA small repository with one bug, for the Taskproof demo.\n',
  'package.json': `${JSON.stringify({ name: 'sample-shop', private: true, scripts: { test: 'node --test' } }, null, 2)}\n`,
  [SOURCE_FILE]: `/** The price of a cart, in cents. */
export function total(items, discountPercent = 0) {
  let subtotal = 0;
  for (const item of items) {
    subtotal += item.cents * item.quantity;
  }
  ${BUG}
}
`,
  'cart.test.mjs': `import assert from 'node:assert/strict';
import test from 'node:test';
import { total } from './${SOURCE_FILE}';

const items = [{ cents: 1250, quantity: 2 }];

test('adds up the items', () => assert.equal(total(items), 2500));
test('takes off a percentage', () => assert.equal(total(items, 10), 2250));
`,
};
