export const SOURCE_FILE = 'cart.mjs';
export const BUG = 'return subtotal - discountPercent;';
/** Right for the cart in the request, and wrong for one whose tenth is not a whole cent. */
export const HASTY_FIX = 'return subtotal * (1 - discountPercent / 100);';
export const FIX = 'return Math.round(subtotal * (1 - discountPercent / 100));';

export const CHECK_NAME = 'Cart tests';
const REPORT = 'junit.xml';
const reporters = [
  ['spec', 'stdout'],
  ['junit', REPORT],
].flatMap(([name, file]) => [`--test-reporter=${name}`, `--test-reporter-destination=${file}`]);

export const sampleTask = {
  title: 'Fix the discount in the cart total',
  prompt: 'A 10% discount takes 10 cents off the cart instead of a tenth. Fix it so that the tests pass.',
  checks: [{ kind: 'command', name: CHECK_NAME, argv: ['node', '--test', ...reporters], junit: REPORT }],
  fixAttempts: 1,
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
test('charges whole cents', () => assert.equal(total([{ cents: 999, quantity: 1 }], 10), 899));
`,
};
