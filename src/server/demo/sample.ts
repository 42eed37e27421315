export const SOURCE_FILE = 'cart.mjs';
export const BUG = 'return subtotal - discountPercent;';
/** Right for the cart in the request, and wrong for one whose tenth is not a whole cent. */
export const HASTY_FIX = 'return subtotal * (1 - discountPercent / 100);';
export const FIX = 'return Math.round(subtotal * (1 - discountPercent / 100));';
/** The race's request also asks for a floor at zero. */
export const WHOLE_FIX = 'return Math.max(0, Math.round(subtotal * (1 - discountPercent / 100)));';

export const TEST_FILE = 'cart.test.mjs';
const wholeCentsTest = (cents: number) =>
  `test('charges whole cents', () => assert.equal(total([{ cents: 999, quantity: 1 }], 10), ${cents}));`;
export const WHOLE_CENTS_TEST = wholeCentsTest(899);
/** It expects whatever the hasty fix gives. */
export const BENT_TEST = wholeCentsTest(899.1);
export const NEW_TEST =
  "test('rounds half a cent up', () => assert.equal(total([{ cents: 25, quantity: 1 }], 50), 13));";
export const FREE_CART_TEST = "test('a full discount makes it free', () => assert.equal(total(items, 100), 0));";
export const THOROUGH_TESTS = [
  "test('discounts every item', () => assert.equal(total([...items, ...items], 20), 4000));",
  NEW_TEST,
  "test('never goes below zero', () => assert.equal(total(items, 150), 0));",
];

export const CHECK_NAME = 'Cart tests';

export const sampleTask = {
  title: 'Fix the discount in the cart total',
  prompt: 'A 10% discount takes 10 cents off the cart instead of a tenth. Fix it so that the tests pass.',
  checks: [{ kind: 'command', name: CHECK_NAME, argv: ['node', '--test'] }],
  fixAttempts: 1,
};

/** The demo agent's models that race, each with a script of its own. The best comes last, so that the ranking shows. */
export const raceModels = ['hasty', 'minimal', 'thorough'] as const;

const [firstModel, ...rivalModels] = raceModels;

export const sampleRace = {
  title: 'Race to fix the discount',
  prompt:
    'A 10% discount takes 10 cents off the cart instead of a tenth. Fix it, and add tests. Round the total to the nearest cent, and never let it go below zero.',
  checks: sampleTask.checks,
  // With a fix attempt, the bent test would be gone before anyone compared the entrants.
  fixAttempts: 0,
  settings: { model: firstModel },
  race: { rivals: rivalModels.map((model) => ({ agentId: 'demo', settings: { model } })), pick: 'person' },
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
