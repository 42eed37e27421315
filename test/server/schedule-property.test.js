// @module-tag postgres
import fc from 'fast-check';
import { expect } from 'vitest';
import { ManualClock } from '../support/clock.js';
import { TestServer } from '../support/harness.js';
import { graph, planOf, ScheduleHandle, test } from '../support/runs.js';

const [SECOND, HOUR, DAY] = [1000, 3_600_000, 86_400_000];
const timezone = 'America/New_York';

/** The slots around each year's two changes of the clocks, worked out without a cron library. */
function scenarios(year) {
  const sundayFrom = (month, day) =>
    Date.UTC(year, month, day + ((7 - new Date(Date.UTC(year, month, day)).getUTCDay()) % 7));
  const [spring, autumn] = [sundayFrom(2, 8), sundayFrom(10, 1)];
  const series = (length, at) => Array.from({ length }, (_, index) => at(index));
  const cron = (expression) => ({ type: 'cron', expression, timezone });
  return [
    // 02:30 does not exist on the third night, and runs at 03:30.
    {
      schedule: cron('30 2 * * *'),
      slots: series(80, (day) => spring + (day - 2) * DAY + (day > 2 ? 6.5 : 7.5) * HOUR),
    },
    // 01:30 comes twice on the third night, and runs once.
    {
      schedule: cron('30 1 * * *'),
      slots: series(80, (day) => autumn + (day - 2) * DAY + (day > 2 ? 6.5 : 5.5) * HOUR),
    },
    { schedule: cron('0 * * * *'), slots: series(80, (hour) => autumn + (hour + 3) * HOUR) },
    {
      schedule: { type: 'interval', startAt: new Date(spring - DAY).toISOString(), seconds: 43_200 },
      slots: series(80, (index) => spring - DAY + index * 12 * HOUR),
    },
  ];
}

const event = fc.oneof(
  {
    weight: 5,
    // More than one slot ahead is a downtime. 40 minutes late is within the hour that comes twice.
    arbitrary: fc.record({
      type: fc.constant('tick'),
      ahead: fc.constantFrom(1, 1, 1, 2, 4),
      late: fc.constantFrom(0, 0, 30, 31, 2400),
    }),
  },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('end') }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constantFrom('pause', 'resume') }) },
);

test('over downtime, overlap, pauses and changes of the clocks, a slot has at most one run, and skips add up', {
  tags: 'slow',
}, async ({ scratch }) => {
  const clock = new ManualClock('2030-01-01');
  // With no room, a run stays open until the test ends it, and starts no process.
  const server = await TestServer.start(scratch, { clock, maxRuns: 0 });
  const workspace = scratch.folder();
  let year = 2030;

  const property = fc.asyncProperty(
    fc.nat(3),
    fc.array(event, { minLength: 6, maxLength: 14 }),
    async (which, events) => {
      const { schedule, slots } = scenarios(year++)[which];
      clock.set(slots[0] - 60 * SECOND);
      const task = await ScheduleHandle.create(server, planOf(workspace, graph('demo', { a: [] }), { schedule }));
      const expected = [];
      let [passed, dealtWith, isPaused] = [0, 0, false];

      for (const { type, ahead, late } of events) {
        const open = expected.find(({ status }) => status === 'running');
        if (type === 'tick') {
          passed += ahead;
          clock.set(slots[passed - 1] + late * SECOND);
          await server.services.scheduler.drain();
          if (isPaused) continue;
          const runs = !open && late <= 30;
          const scheduledAt = new Date(slots[passed - 1]).toISOString();
          expected.push({
            scheduledAt,
            status: runs ? 'running' : 'skipped',
            skippedCount: passed - dealtWith - Number(runs),
          });
          dealtWith = passed;
        } else if (type !== 'end') {
          await task.do(type);
          [isPaused, dealtWith] = [type === 'pause', type === 'resume' ? passed : dealtWith];
        } else if (open) {
          await server.api.runs.cancel.mutate({ id: (await task.run()).id });
          open.status = 'cancelled';
        }
      }

      expect(await task.runs()).toMatchObject(expected);
      expect((await task.get()).nextRunAt).toBe(isPaused ? null : new Date(slots[passed]).toISOString());
      await server.api.tasks.cancel.mutate({ taskId: task.id });
    },
  );
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: 30 });
  expect(server.loggedErrors).toEqual([]);
});

test('a one-off that passes during a pause is completed, and a repeating task expires', async ({ scratch }) => {
  const clock = new ManualClock('2030-01-01T00:00:00Z');
  const server = await TestServer.start(scratch, { clock, maxRuns: 0 });
  const create = (fields) => ScheduleHandle.create(server, planOf(scratch.folder(), graph('demo', { a: [] }), fields));
  const once = await create({ schedule: { type: 'once', at: '2030-01-01T02:00:00+01:00' } });
  const repeating = await create({
    schedule: { type: 'interval', startAt: '2030-01-01T01:00:00Z', seconds: 3600 },
    expiresAt: '2030-01-01T03:00:00Z',
  });
  await once.do('pause');
  clock.set(Date.parse('2030-01-01T05:00:00Z'));
  await server.services.scheduler.drain();
  expect([(await once.do('resume')).status, await once.runs()]).toEqual(['completed', []]);
  expect(await repeating.get()).toMatchObject({ status: 'expired', nextRunAt: null });
  expect(await repeating.runs()).toMatchObject([
    { scheduledAt: '2030-01-01T02:00:00.000Z', status: 'skipped', skippedCount: 2 },
  ]);
});
