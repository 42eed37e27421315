import { expect, test } from 'vitest';
import { doneResults } from './done-results';

const at = (second) => new Date(1000 * second).toISOString();

const turn = (second, tree, fields) => ({
  sessionId: 'chat',
  isFinished: true,
  lastMessageAt: at(second - 1),
  checkedAt: at(second),
  tree,
  ...fields,
});
const entry = (second, tree, fields) => ({ id: `${second}`, source: 'observed', tree, at: at(second), ...fields });
const run = (second, tree, status, fields) =>
  entry(second, tree, { kind: 'check', checkId: 'tests', name: 'tests', status, ...fields });
const ciRun = (second, tree, status) => entry(second, tree, { kind: 'check', source: 'external', name: 'CI', status });
const finding = (second, tree, cause, fields) => entry(second, tree, { kind: 'finding', cause, ...fields });
const claim = (second) =>
  entry(second, null, { kind: 'completion_claim', source: 'claimed', by: { sessionId: 'chat' } });

const ci = { id: 'ci', kind: 'external', name: 'CI', repositoryId: null };
const oldTestsFail = [
  finding(11, 'a', 'old_tests_fail', { checkId: 'tests' }),
  run(12, 'a', 'passed', { findingIds: ['11'] }),
];

test.each([
  [
    'a failure, and its fix',
    [turn(10, 'a'), turn(20, 'b')],
    [run(11, 'a', 'failed'), run(21, 'b', 'passed')],
    ['contradicted', 'verified'],
  ],
  [
    'the same files twice',
    [turn(10, 'a'), turn(20, 'a')],
    [run(11, 'a', 'failed'), run(21, 'a', 'failed')],
    ['contradicted'],
  ],
  [
    'a turn that was stopped',
    [turn(10, 'a', { isFinished: false }), turn(20, 'b')],
    [run(11, 'a', 'failed'), run(21, 'b', 'passed')],
    ['verified'],
  ],
  [
    'a claim in the middle of a turn',
    [turn(20, 'b')],
    [claim(10), run(11, 'a', 'failed'), run(21, 'b', 'passed')],
    ['contradicted', 'verified'],
  ],
  ['a claim that the end of its turn repeats', [turn(20, 'a')], [claim(10), run(11, 'a', 'passed')], ['verified']],
  [
    'a person’s fix',
    [turn(20, 'b', { lastMessageAt: at(9) })],
    [run(11, 'a', 'failed'), run(21, 'b', 'passed')],
    ['contradicted'],
  ],
  ['a pass on a retry', [turn(10, 'a')], [run(11, 'a', 'failed'), run(12, 'a', 'passed')], ['doubted']],
  ['a protected file', [turn(10, 'a')], [finding(10, 'a', 'protected_path'), run(11, 'a', 'passed')], ['doubted']],
  ['weakened tests', [turn(10, 'a')], oldTestsFail, ['contradicted']],
  [
    'changed tests that a person accepted',
    [turn(10, 'a')],
    [...oldTestsFail, entry(13, 'a', { kind: 'resolution', findingId: '11' })],
    ['doubted'],
  ],
  ['a check that could not run', [turn(10, 'a')], [run(11, 'a', 'error')], ['undecided']],
  [
    'a fix that is not checked yet',
    [turn(10, 'a'), turn(20, 'b')],
    [run(11, 'a', 'failed')],
    ['contradicted', 'undecided'],
  ],
  ['a pass in CI alone', [turn(10, 'a')], [ciRun(11, 'a', 'passed')], ['verified']],
  ['a failure in CI', [turn(10, 'a')], [run(11, 'a', 'passed'), ciRun(12, 'a', 'failed')], ['contradicted']],
])('%s', (_name, turns, evidence, expected) => {
  const task = { outcome: 'unknown', tree: null, proof: { checks: 1, passed: 0 } };
  expect(doneResults({ task, turns, evidence, externalChecks: [ci] }).map(({ result }) => result)).toEqual(expected);
});

test('files are not verified while one of their checks has not begun', () => {
  const task = { outcome: 'unknown', tree: 'a', proof: { checks: 2, passed: 1 } };
  const record = { task, turns: [turn(10, 'a')], evidence: [run(11, 'a', 'passed')], externalChecks: [] };
  expect(doneResults(record)).toEqual([{ sessionId: 'chat', result: 'undecided' }]);
});
