import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectJunit } from './collect-junit';
import { Collector, MOST_TESTS } from './collector';
import { judge } from './judge';
import { readProbeEvents } from './probe-events';
import { TapReader } from './tap';

const recorded = (name: string) => readFileSync(`test/samples/test-runners/${name}.txt`, 'utf8');
const newCollector = () => new Collector({ folder: '/shop', mask: (text) => text });
const listOf = (collector: Collector) => collector.results()?.tests.map(({ status, name }) => `${status} ${name}`);
const afterExit = (collector: Collector, code = 0, output = '') => judge({ code, ending: '', output }, collector);
const forWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

function readTap(...pieces: string[]) {
  const collector = newCollector();
  const reader = new TapReader(collector);
  for (const piece of pieces) reader.write(piece);
  return reader.end() ? collector : newCollector();
}

test('Node’s TAP gives its leaves, wherever it is cut, and with a BOM and CRLF too', () => {
  const tap = recorded('node-tap');
  fc.assert(
    fc.property(fc.constantFrom(tap, forWindows(tap)), fc.nat(tap.length), (text, cut) => {
      const collector = readTap(text.slice(0, cut), text.slice(cut));
      expect(listOf(collector)).toEqual([
        'passed cart > adds #1',
        'failed cart > totals',
        'skipped later',
        'skipped never',
      ]);
      expect(collector.summary().failures[0]?.message).toContain('wrong sum');
      expect(collector.isCutShort).toBe(false);
    }),
  );
});

test('TAP passes only if its plan is kept, a test ran and none failed', () => {
  const point = fc.constantFrom(
    'ok',
    'ok 1 - a # time=3ms',
    'ok 1 # SKIP',
    'not ok 1 a',
    'not ok 1 # TODO',
    'not ok # skip',
  );
  fc.assert(
    fc.property(fc.array(point, { maxLength: 4 }), fc.nat(4), (points, planned) => {
      const hasFailure = points.some((line) => line.startsWith('not ok') && !line.includes('TODO'));
      const hasPass = points.some((line) => line.startsWith('ok') && !line.includes('SKIP'));
      const { status } = afterExit(readTap(['TAP version 14', ...points, `1..${planned}`].join('\n')));
      expect(status).toBe(hasFailure ? 'failed' : hasPass && planned === points.length ? 'passed' : 'error');
    }),
  );
});

test('TAP that bails out is no pass, and output that only looks a little like TAP is not read', () => {
  expect(afterExit(readTap('1..1\nok 1\nBail out! No database\n')).status).toBe('error');
  for (const output of ['not ok to commit\n', '1..5\n']) expect(readTap(output).isEmpty).toBe(true);
});

test.each([
  ['node-junit', ['skipped test > later', 'skipped test > never', 'passed test > adds #1', 'failed test > totals'], []],
  [
    'pytest-junit',
    ['failed test_cart > test_adds', 'passed test_cart > test_totals', 'skipped test_cart > test_later'],
    ['test_broken'],
  ],
])('the report %s, with a BOM and CRLF too', async (name, tests, unloaded) => {
  for (const xml of [recorded(name), forWindows(recorded(name))]) {
    const collector = newCollector();
    await collectJunit(xml, collector);
    expect(listOf(collector)).toEqual(tests);
    expect(collector.unloaded.map(({ file }) => file)).toEqual(unloaded);
  }
});

test('XML of another kind is refused', async () => {
  await expect(collectJunit('<coverage/>', newCollector())).rejects.toThrow('not a JUnit report');
});

test('no later event takes back a failure', async () => {
  const result = { type: 'test', name: 'a', file: '/shop/a.js' };
  const event = fc.constantFrom(
    { ...result, status: 'passed' },
    { type: 'start' },
    { type: 'end' },
    { type: 'runner', name: 'x' },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(event), async (later) => {
      const collector = newCollector();
      const lines = [{ ...result, status: 'failed' }, ...later].map((line) => JSON.stringify(line));
      expect(await readProbeEvents(lines.join('\n'), collector)).toBe(true);
      expect(afterExit(collector, 0, 'Error: no test specified').status).toBe('failed');
    }),
  );
});

test('beyond the limit, tests are counted and a failure is seen, but there is no list', () => {
  const collector = readTap(`1..${MOST_TESTS + 1}\n`, 'ok\n'.repeat(MOST_TESTS), 'not ok - last\n');
  expect(collector.results()).toBeNull();
  expect(collector.summary()).toMatchObject({ total: MOST_TESTS + 1, failed: 1, failures: [{ name: 'last' }] });
});

test.each([
  ['npm error npx canceled due to missing packages and no YES option: ["jest@30.0.0"]', 'jest is not installed'],
  ['sh: 1: jest: not found\n ELIFECYCLE  Test failed. See above for more details.', 'jest is not installed'],
  ['error Command "jest" not found.', 'jest is not installed'],
  ['error Command "test" not found.', 'no script "test"'],
  [' ERR_PNPM_NO_SCRIPT  Missing script: test', 'no script "test"'],
])('%s', (output, words) => {
  expect(afterExit(newCollector(), 1, output)).toMatchObject({
    status: 'error',
    detail: expect.stringContaining(words),
  });
});
