import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { limits } from '@/domain/limits';
import { CallQueue } from '@/server/api/call-queue';
import { ManualClock } from './support/clock.js';

function start(queue, caller) {
  const started = { call: queue.open(caller), hasTurn: false };
  started.call.awaitTurn().then(() => Object.assign(started, { hasTurn: true }));
  return started;
}

test('past the first few, a caller’s calls go one at a time, and another caller’s at once', async () => {
  const clock = new ManualClock(0);
  const queue = new CallQueue(clock);
  const burst = Array.from({ length: limits.callsAtOnce + 3 }, () => start(queue, 'flooder'));
  const bystander = start(queue, 'bystander');
  const late = burst.slice(limits.callsAtOnce);
  const turns = () => settle().then(() => late.map(({ hasTurn }) => hasTurn));
  expect(await turns()).toEqual([true, false, false]);
  expect(bystander.hasTurn).toBe(true);

  late[0].call.close();
  expect(await turns(), 'It rests first').toEqual([true, false, false]);
  clock.set(60_000);
  expect(await turns()).toEqual([true, true, false]);

  // The second never ends, as a long poll may not.
  clock.set(120_000);
  clock.set(120_000);
  expect(await turns()).toEqual([true, true, true]);
});
