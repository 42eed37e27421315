import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assess } from './assessment';
import { judge } from './gate';

const tree = fc.constantFrom('one', 'two');
const name = fc.constantFrom('a', 'b');

const result = fc
  .record({
    name,
    tree,
    source: fc.constantFrom('observed', 'external', 'claimed'),
    status: fc.constantFrom('passed', 'passed', 'failed', 'error'),
    changedDuring: fc.constantFrom(undefined, undefined, true),
  })
  .map((fields) => ({
    ...fields,
    kind: 'check',
    checkId: fields.name,
    repositoryId: fields.source === 'external' ? 'repo' : undefined,
  }));
const entry = fc.oneof(
  { weight: 6, arbitrary: result },
  { weight: 1, arbitrary: fc.constantFrom({ kind: 'finding', cause: 'protected_path' }, { kind: 'completion_claim' }) },
  { weight: 2, arbitrary: fc.nat(8).map((index) => ({ kind: 'resolution', findingId: `${index}` })) },
);

const cases = fc
  .record({
    names: fc.uniqueArray(name),
    entries: fc.array(entry, { maxLength: 8 }),
    now: tree,
    grounds: fc.record({
      byPerson: fc.boolean(),
      overrides: fc.boolean(),
      isFresh: fc.boolean(),
      hasUnseenWork: fc.boolean(),
      agentWorks: fc.boolean(),
      acceptedChange: fc.boolean(),
    }),
  })
  .map(({ names, entries, now, grounds }) => {
    const checks = names.map((id) => ({ id, name: id }));
    const evidence = entries.map((fields, index) => ({ ...fields, id: `${index}` }));
    const verdictOn = (some) => judge({ ...grounds, assessment: assess(checks, some, now) });
    return { names, evidence, now, grounds, verdictOn, verdict: verdictOn(evidence) };
  });

test('verified takes a fresh look, and a last pass of every check on this very tree that nobody claimed', () => {
  fc.assert(
    fc.property(cases, ({ names, evidence, now, grounds, verdict }) => {
      if (verdict.outcome !== 'verified') return;
      const counts = (item) => item.tree === now && item.source !== 'claimed' && !item.changedDuring;
      const lastResults = names.map(
        (check) => evidence.findLast((item) => item.name === check && counts(item))?.status,
      );
      expect([grounds.isFresh, grounds.agentWorks, new Set(lastResults)]).toEqual([true, false, new Set(['passed'])]);
    }),
    { numRuns: 3000 },
  );
}, 60_000);

test('no claim changes a verdict', () => {
  fc.assert(
    fc.property(cases, ({ evidence, verdict, verdictOn }) => {
      const unclaimed = evidence.filter(({ kind, source }) => source !== 'claimed' && kind !== 'completion_claim');
      expect(verdictOn(unclaimed)).toEqual(verdict);
    }),
  );
});

test('without a person, only checks or an accepted change complete a task', () => {
  fc.assert(
    fc.property(cases, ({ names, grounds, verdict }) => {
      if (grounds.byPerson || !verdict.passes) return;
      expect(verdict.basis).toBe(names.length > 0 ? 'checks' : grounds.acceptedChange && 'change');
    }),
  );
});

test('a pass from CI does not hide a failure that Taskproof saw on the same files', () => {
  const seen = { id: '1', kind: 'check', source: 'observed', checkId: 'a', name: 'a', status: 'failed', tree: 'one' };
  const posted = { ...seen, id: '2', source: 'external', status: 'passed', repositoryId: 'repo' };
  expect(assess([{ id: 'a', name: 'a' }], [seen, posted], 'one').checks[0].status).toBe('failed');
});

test('where an approval is required, nothing completes a task without one on files that were just read', () => {
  fc.assert(
    fc.property(cases, fc.constantFrom('given', 'missing'), ({ names, evidence, now, grounds, verdict }, approval) => {
      const checks = names.map((id) => ({ id, name: id }));
      const required = judge({ ...grounds, approval, assessment: assess(checks, evidence, now) });
      const isSettled = grounds.isFresh && !grounds.agentWorks;
      expect(required.passes).toBe(verdict.passes && isSettled && approval === 'given');
    }),
  );
});
