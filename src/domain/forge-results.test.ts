import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assess } from './assessment';

const job = (id, name, status, fields) => ({
  id,
  kind: 'check',
  source: 'external',
  name,
  status,
  tree: 'one',
  repositoryId: 'repo',
  wasCurrent: true,
  forgeRunId: id,
  ...fields,
});
const findingsOf = (...args) => assess(...args).findings.map(({ id }) => id);

test('a forge’s results never change how a check that Taskproof runs stands', () => {
  const fields = {
    id: fc.uuid(),
    status: fc.constantFrom('passed', 'failed', 'error'),
    tree: fc.constantFrom('one', 'two'),
    isOwn: fc.boolean(),
  };
  const result = fc
    .record(fields)
    .map(({ id, status, tree, isOwn }) =>
      isOwn
        ? { id, kind: 'check', source: 'observed', checkId: 'a', name: 'tests', status, tree }
        : job(id, 'tests', status, { tree }),
    );
  fc.assert(
    fc.property(fc.constantFrom('command', 'file', 'http'), fc.array(result), (kind, evidence) => {
      const checks = [{ id: 'a', name: 'tests', kind }];
      const own = evidence.filter(({ source }) => source === 'observed');
      expect(assess(checks, evidence, 'one').checks).toEqual(assess(checks, own, 'one').checks);
    }),
  );
});

test('a job’s failure is a finding for the files that it saw, under a check’s name too', () => {
  for (const kind of ['command', 'external']) {
    const checks = [{ id: 'a', name: 'tests', kind }];
    expect(findingsOf(checks, [job('1', 'tests', 'failed')], 'one')).toEqual(['1']);
    expect(findingsOf(checks, [job('1', 'tests', 'failed')], 'two')).toEqual([]);
  }
});

test('a job’s pass hides neither another job’s failure nor one that was posted with a CI token', () => {
  const checks = [{ id: 'a', name: 'build', kind: 'external' }];
  for (const failure of [job('1', 'Build', 'failed'), job('1', 'build', 'failed', { forgeRunId: undefined })]) {
    const evidence = [failure, job('2', 'build', 'passed')];
    expect(assess(checks, evidence, 'one').checks[0].status).toBe('failed');
    expect(findingsOf([], evidence, 'one')).toEqual(['1']);
  }
});

test('a withdrawn failure does not bring back the pass before it', () => {
  const withdrawal = { id: '3', kind: 'resolution', source: 'observed', findingId: '2' };
  const evidence = [job('1', 'build', 'passed'), job('2', 'build', 'failed'), withdrawal];
  expect(assess([{ id: 'a', name: 'build', kind: 'external' }], evidence, 'one')).toMatchObject({
    checks: [{ status: 'unrun' }],
    findings: [],
  });
});
