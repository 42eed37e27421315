import { expect, test } from 'vitest';
import { unknownStanding } from '@/domain/branch-standing';
import { deliveryOf } from '@/domain/task-delivery';
import { actionsFor } from '../delivery/delivery-actions';
import { deliveryMarksOf, keyOf } from './delivery-marks';

const openPull = {
  number: 7,
  state: 'open',
  isDraft: false,
  isOurs: true,
  review: 'none',
  ci: 'none',
  lacksWork: false,
  mergeWhenReady: null,
};

const delivery = (standing, pull?) =>
  deliveryOf(
    { name: 'shop', repositoryId: 'shop' },
    { ...unknownStanding, hasWork: true, ...standing },
    pull ? { ...openPull, ...pull } : null,
  );

const marks = (state, ...deliveries) => deliveryMarksOf({ state, delivery: deliveries }).map(keyOf);

const conflicting = { behind: 3, conflicts: ['src/App.tsx', 'b.ts'], conflictCount: 2 };
const rewritten = { remoteChange: { kind: 'rewritten' } };
const resolving = { ...conflicting, update: { stage: 'resolving', problem: null } };
const unresolved = { ...conflicting, update: { stage: 'resolving', problem: 'Markers remain.' } };

test.each([
  ['no work', { hasWork: false }, null, [], null],
  ['work', {}, null, [], 'open'],
  ['behind', { behind: 3 }, null, ['behind 3'], 'open'],
  ['pushed', { isPushed: true }, null, ['pushed'], 'open'],
  ['a draft', {}, { isDraft: true, review: 'approved' }, ['draft 7'], 'markReady'],
  ['open', {}, {}, ['open 7'], 'mergeWhenReady'],
  ['approved, with failed CI', {}, { review: 'approved', ci: 'failed' }, ['approved 7', 'ciFailed'], 'mergeWhenReady'],
  ['lacking work', {}, { lacksWork: true, isDraft: true }, ['draft 7', 'unpushed'], 'pushChanges'],
  ['waiting to merge', {}, { mergeWhenReady: {} }, ['open 7', 'willMerge'], null],
  ['in conflict', conflicting, { lacksWork: true }, ['open 7', 'conflicts App.tsx 1', 'unpushed'], 'update'],
  ['being updated', resolving, null, ['updating'], null],
  ['updated in vain', unresolved, null, ['updateFailed'], 'update'],
  ['force-pushed', rewritten, { lacksWork: true }, ['open 7', 'remoteChanged', 'unpushed'], 'settleRemote'],
  ['closed', {}, { state: 'closed' }, ['closed 7'], 'open'],
  ['squashed', conflicting, { state: 'merged' }, ['merged 7'], null],
  ['merged, with later work', {}, { state: 'merged', lacksWork: true }, ['notMerged'], 'open'],
])('%s: what the card says, and the next action', (_name, standing, pull, said, next) => {
  expect(marks('in_progress', delivery(standing, pull))).toEqual(said);
  expect(actionsFor(delivery(standing, pull), { hasForge: true }).next).toBe(next);
});

test('a completed task says that its work is not merged, if it has any', () => {
  expect(marks('completed', delivery({}))).toEqual(['notMerged']);
  expect(marks('completed', delivery({}, {}))).toEqual(['notMerged', 'open 7']);
  expect(marks('completed', delivery({ hasWork: false, behind: 2 }))).toEqual([]);
  expect(marks('completed', delivery({ isMerged: true }))).toEqual(['merged']);
});

test('a task with two repositories is merged only once all of its work is', () => {
  const merged = delivery({}, { state: 'merged' });
  expect(marks('completed', merged, delivery({}))).toEqual(['notMerged']);
  expect(marks('completed', merged, delivery({ hasWork: false }))).toEqual(['merged 7']);
});

test('a cancelled task is not said to be behind', () => {
  expect(marks('cancelled', delivery(conflicting, {}))).toEqual(['open 7']);
});

test('a pull request that someone else wrote can only be merged', () => {
  const theirs = delivery({ ...conflicting, ...rewritten }, { isOurs: false, isDraft: true, lacksWork: true });
  expect(actionsFor(theirs, { hasForge: true }).all).toEqual(['mergeWhenReady']);
});
