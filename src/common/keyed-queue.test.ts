import { expect, test } from 'vitest';
import { KeyedQueue } from './keyed-queue';

test('an abort ends the wait for a turn, but not the wait for work that has begun', async () => {
  const queue = new KeyedQueue();
  const abort = new AbortController();
  const events: string[] = [];
  let finish = () => {};
  const note = (name: string, work: Promise<unknown>) => work.catch(() => {}).then(() => events.push(name));
  const begun = new Promise<void>((started) => {
    const work = () =>
      new Promise<void>((resolve) => {
        finish = resolve;
        started();
      });
    void note('first settled', queue.runUnlessAborted('key', abort.signal, work));
  });
  const waiting = queue.runUnlessAborted('key', abort.signal, async () => events.push('second ran'));
  await begun;

  abort.abort();
  await note('second gave up', waiting);
  finish();
  await queue.drain();
  await expect.poll(() => events).toEqual(['second gave up', 'first settled']);
});

test('work that has not begun is joined, and work that has begun is followed by another run', async () => {
  const queue = new KeyedQueue();
  let runs = 0;
  const count = async () => ++runs;
  let askedMeanwhile: Promise<number> | undefined;
  const first = queue.runOrJoin('key', () => {
    askedMeanwhile = queue.runOrJoin('key', count);
    return count();
  });
  const joined = queue.runOrJoin('key', count);
  const otherName = queue.runOrJoin('key', count, 'other');

  expect(await Promise.all([first, joined, otherName])).toEqual([1, 1, 2]);
  expect(await askedMeanwhile).toBe(3);
});
