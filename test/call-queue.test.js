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

const startMany = (queue, count) => Array.from({ length: count }, () => start(queue, 'flooder'));

async function turnsOf(calls) {
  await settle();
  return calls.filter(({ hasTurn }) => hasTurn).length;
}

test('a few calls work at once, and the next starts when one ends or has taken long', async () => {
  const clock = new ManualClock(0);
  const calls = startMany(new CallQueue(clock), limits.callsAtOnce + 2);
  expect(await turnsOf(calls)).toBe(limits.callsAtOnce);
  calls[0].call.close();
  expect(await turnsOf(calls)).toBe(limits.callsAtOnce + 1);
  clock.set(60_000);
  expect(await turnsOf(calls)).toBe(calls.length);
});

test('a burst goes one at a time with rests, and another caller’s call at once', async () => {
  const clock = new ManualClock(0);
  const queue = new CallQueue(clock);
  const calls = startMany(queue, 100);
  expect(await turnsOf([start(queue, 'bystander')])).toBe(1);

  for (const { call } of calls.slice(0, limits.callsAtOnce)) call.close();
  expect(await turnsOf(calls), 'It rests first').toBe(limits.callsAtOnce);
  clock.set(60_000);
  expect(await turnsOf(calls)).toBe(limits.callsAtOnce + 1);
});
