import { expect, test } from 'vitest';
import { findNewTests, judgeRival } from './rival-tests';

const results = (tests, unloaded = []) => ({
  tests: Object.entries(tests).map(([id, status]) => ({ file: id.split(' ')[0], name: id.split(' ')[1], status })),
  unloaded: unloaded.map((file) => ({ file, message: 'It cannot load' })),
});

test('new tests are those that the base lacks, and old ones that were edited to fail without the change', () => {
  const found = findNewTests({
    baseline: results({ 'a old': 'passed', 'a sharpened': 'passed', 'a red': 'failed', 'a moved': 'passed' }, [
      'b',
      'c',
    ]),
    own: results({
      'a old': 'passed',
      'a sharpened': 'passed',
      'a red': 'passed',
      'a added': 'passed',
      'a skipped': 'skipped',
      'b waiting': 'passed',
      'c rewritten': 'passed',
      'd moved': 'passed',
      'd old': 'passed',
    }),
    withoutChange: results({ 'a old': 'passed', 'a sharpened': 'failed', 'a red': 'failed' }),
    isEdited: (file) => file !== 'b',
  });
  expect(found.map(({ name }) => name)).toEqual(['sharpened', 'added', 'rewritten', 'old']);
});

test.for([
  ['ends the run before it', results({ 'a other': 'passed' }), undefined, 'failed'],
  ['has it skipped', results({ 'a new': 'skipped' }), undefined, 'failed'],
  [
    'ends the run before it, while another file cannot load',
    results({ 'a other': 'passed' }, ['b']),
    undefined,
    'failed',
  ],
  ['hangs', null, 'timeout', 'failed'],
  ['keeps another file from loading, which stops the run', results({}, ['b']), undefined, 'unloaded'],
  ['cannot be set up', null, 'set_up', 'unloaded'],
])('a test on code that %s', ([, found, cause, result]) => {
  const rival = { run: { status: 'error', cause, detail: '' }, results: found, output: '', authorNames: new Set() };
  expect(judgeRival(results({ 'a new': 'passed' }).tests, rival)).toMatchObject([{ result }]);
});
