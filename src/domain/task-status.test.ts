import fc from 'fast-check';
import { expect, test } from 'vitest';
import { needGroups } from './inbox';
import { holdText, isActive, taskStates } from './task';
import { type NeedFacts, needsOf } from './task-needs';
import { reviewDecisions } from './task-review';
import { type StatusFacts, statusOf, taskStatuses } from './task-status';

/** Mostly `usual`, since one rare fact would otherwise hide all that rank below it. */
const rarely = <const Value>(usual: Value, ...others: Value[]) =>
  fc.oneof({ weight: 7, arbitrary: fc.constant(usual) }, { weight: 1, arbitrary: fc.constantFrom(...others) });

const session = fc.record({
  state: rarely('waiting_for_input', 'created', 'starting', 'running', 'completed', 'failed', 'cancelled'),
  primary: fc.boolean(),
  seat: rarely(null, { isOpen: true }, { isOpen: false }),
  asking: rarely(false, true),
  limitWait: rarely(null, { status: 'offered' }, { status: 'held' }),
});

const schedule = fc.record({
  status: fc.constantFrom('active', 'paused', 'cancelled'),
  nextRunAt: fc.constantFrom(null, '2030-01-01T00:00:00Z'),
  lastRun: rarely(null, { status: 'running' }, { status: 'waiting_input' }),
});

const person = fc.constantFrom('ada', 'bo');
const someOf = <Item>(item: fc.Arbitrary<Item>) => fc.oneof(fc.constant([]), fc.array(item, { maxLength: 2 }));

const review = fc.record({
  requests: someOf(fc.record({ reviewerId: person })),
  mentions: someOf(fc.record({ personId: person })),
  decisions: someOf(
    fc.record({ reviewerId: person, decision: fc.constantFrom(...reviewDecisions), isCurrent: fc.boolean() }),
  ),
});

const tasks = fc.record({
  review,
  isStuck: fc.boolean(),
  state: fc.oneof(fc.constant('in_progress'), fc.constantFrom(...taskStates)),
  archived: rarely(false, true),
  observed: rarely(false, true),
  awaitsDependencies: rarely(false, true),
  awaitsSlot: rarely(false, true),
  pendingMove: rarely(null, ...Object.keys(holdText).map((reason) => ({ reason }))),
  blocker: rarely(null, 'It needs a key.'),
  execution: fc.constantFrom(null, 'queued', 'running', 'finished', 'cancelled', 'lost'),
  control: rarely('ready', 'awaiting_approval', 'policy_hold'),
  runsAttempt: rarely(false, true),
  failure: rarely(null, { of: 'chat' }, { of: 'attempt' }, { of: 'run' }),
  schedule: fc.oneof(fc.constant(null), schedule),
  runOfId: rarely(null, 'repeating'),
  entrantOfId: rarely(null, 'race'),
  race: rarely(null, { status: 'running', isBusy: true }, { status: 'tie' }),
  provesPull: rarely(null, {}),
  proof: fc.record({ checking: rarely(null, 'tree', 'base'), checks: fc.nat(2), findings: rarely(0, 1) }),
  sessions: fc.array(session, { maxLength: 2 }),
}) as fc.Arbitrary<NeedFacts>;

const sample = fc.sample(tasks, { seed: 1, numRuns: 5000 });
const having = (status: string) => sample.filter((task) => statusOf(task) === status);
const isShown = ({ archived, observed }: StatusFacts) => !archived && !observed;
const hasTurn = ({ sessions }: StatusFacts) => sessions.some(({ state }) => ['starting', 'running'].includes(state));

test('every status is that of some task', () => {
  expect(new Set(sample.map(statusOf))).toEqual(new Set(taskStatuses));
});

test('an open question is never hidden', () => {
  const asking = sample.filter((task) => isShown(task) && task.sessions.some(({ asking }) => asking));
  expect(new Set(asking.map(statusOf))).toEqual(new Set(['needs_answer']));
});

test('a failure says Failed, until work goes on or waits for something else', () => {
  const failed = sample.filter((task) => isShown(task) && isActive(task.state) && task.failure);
  expect(new Set(failed.map(statusOf))).toEqual(new Set(['failed', 'working', 'needs_answer', 'waiting_for_limit']));
});

test('a task that is ready for review is open, has been worked on, and has nothing running or wrong', () => {
  for (const task of having('ready_for_review')) {
    expect(isActive(task.state) && !hasTurn(task) && !task.runsAttempt).toBe(true);
    expect([task.failure, task.blocker]).toEqual([null, null]);
    expect(task.pendingMove ?? task.execution ?? task.race).not.toBeNull();
    expect(task.pendingMove?.reason).not.toBe('checks');
  }
});

test('only a completed task is done', () => {
  expect(new Set(having('done').map(({ state }) => state))).toEqual(new Set(['completed']));
});

const kindsOf = (task: NeedFacts) => needsOf(task).map(({ kind }) => kind);

test('every kind of need is that of some task', () => {
  expect(new Set(sample.flatMap(kindsOf))).toEqual(new Set(Object.keys(needGroups)));
});

test('a task is listed for one problem at most, and once at most for review', () => {
  for (const groups of sample.map((task) => kindsOf(task).map((kind) => needGroups[kind]))) {
    expect(groups.filter((group) => group === 'problems').length).toBeLessThan(2);
    expect(groups.filter((group) => group === 'reviews').length).toBeLessThan(2);
  }
});

test('a task that waits for a person is listed, and one that goes on by itself only for those who were named', () => {
  const waiting = ['needs_answer', 'blocked', 'ready_for_review', 'changes_requested'].flatMap(having);
  expect(waiting.filter((task) => !task.runOfId && !task.entrantOfId && needsOf(task).length === 0)).toEqual([]);
  const others = ['working', 'done', 'cancelled'].flatMap(having);
  expect(new Set(others.flatMap(kindsOf))).toEqual(new Set(['mention', 'review_request']));
});
