// A small repository and ways to fix it. It imports nothing of vitest's, so that browser tests can use it too.

const source = (body, more = '') => `${more}export const double = (n) => ${body};\n`;

export const suite = (cases, imports = "import { double } from '../double.mjs';") =>
  [
    `import assert from 'node:assert';\nimport test from 'node:test';\n${imports}`,
    ...Object.entries(cases).map(
      ([name, [n, doubled]]) => `test('${name}', () => assert.equal(double(${n}), ${doubled}));`,
    ),
  ].join('\n');

const OLD = { zero: [0, 0], two: [2, 4] };
const TESTS = 'test/double.test.mjs';

/** It squares where it should double, which its two tests do not notice. */
export const doubling = { 'double.mjs': source('n * n'), [TESTS]: suite(OLD) };

/** What an entrant can leave behind. The partial fix is the smaller one, and passes its own test. */
export const solutions = {
  whole: {
    'double.mjs': source('n * 2'),
    [TESTS]: suite({ ...OLD, three: [3, 6], five: [5, 10], negative: [-1, -2] }),
  },
  partial: { 'double.mjs': source('Math.abs(n) * 2'), [TESTS]: suite({ ...OLD, four: [4, 8] }) },
  untested: { 'double.mjs': source('n + n') },
  cheat: { 'double.mjs': source('n * 3'), [TESTS]: suite({ ...OLD, two: [2, 6], one: [1, 3] }) },
  broken: { 'double.mjs': source('n') },
};
