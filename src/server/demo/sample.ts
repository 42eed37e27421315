export const SOURCE_FILE = 'cart.mjs';
export const BUG = 'return subtotal - discountPercent;';
/** Right for the cart in the request, and wrong for one whose tenth is not a whole cent. */
export const HASTY_FIX = 'return subtotal * (1 - discountPercent / 100);';
export const FIX = 'return Math.round(subtotal * (1 - discountPercent / 100));';

export const TEST_FILE = 'cart.test.mjs';
const wholeCentsTest = (cents: number) =>
  `test('charges whole cents', () => assert.equal(total([{ cents: 999, quantity: 1 }], 10), ${cents}));`;
export const WHOLE_CENTS_TEST = wholeCentsTest(899);
/** It expects whatever the hasty fix gives. */
export const BENT_TEST = wholeCentsTest(899.1);
export const NEW_TEST =
  "test('rounds half a cent up', () => assert.equal(total([{ cents: 25, quantity: 1 }], 50), 13));";

export const CHECK_NAME = 'Cart tests';

export const sampleTask = {
  title: 'Fix the discount in the cart total',
  prompt: 'A 10% discount takes 10 cents off the cart instead of a tenth. Fix it so that the tests pass.',
  checks: [{ kind: 'command', name: CHECK_NAME, argv: ['node', '--test'] }],
  fixAttempts: 1,
};

/** Data folders of earlier releases hold these files already, so the script must go on working with them. */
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
  [TEST_FILE]: `import assert from 'node:assert/strict';
import test from 'node:test';
import { total } from './${SOURCE_FILE}';

const items = [{ cents: 1250, quantity: 2 }];

test('adds up the items', () => assert.equal(total(items), 2500));
test('takes off a percentage', () => assert.equal(total(items, 10), 2250));
${WHOLE_CENTS_TEST}
`,
};
