import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { UpdatePacer } from './update-pacer';

let now: number;
let frameCallbacks: (() => void)[];
let update: ReturnType<typeof vi.fn<() => void>>;
let pacer: UpdatePacer;

async function pass(ms: number) {
  now += ms;
  await vi.advanceTimersByTimeAsync(ms);
}

async function paint(frameMs = 0) {
  for (const callback of frameCallbacks.splice(0)) callback();
  now += frameMs;
  await pass(0);
  await pass(1);
}

beforeEach(() => {
  now = 0;
  frameCallbacks = [];
  update = vi.fn();
  pacer = new UpdatePacer(update);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  vi.stubGlobal('performance', { now: () => now });
  vi.stubGlobal('document', { hidden: false });
  vi.stubGlobal('requestAnimationFrame', (callback) => frameCallbacks.push(callback));
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

async function arrive() {
  pacer.request();
  pacer.request();
  await pass(1);
}

test('what arrives is shown at once, and then once for each painted frame', async () => {
  await arrive();
  await arrive();
  await arrive();
  expect(update).toHaveBeenCalledTimes(1);
  await paint();
  expect(update).toHaveBeenCalledTimes(2);
  await paint();
  expect(update).toHaveBeenCalledTimes(2);
});

test.each([
  { frameMs: 40, restMs: 80 },
  { frameMs: 5000, restMs: 250 },
])('a frame of $frameMs ms is followed by a rest of $restMs ms', async ({ frameMs, restMs }) => {
  await arrive();
  await arrive();
  await paint(frameMs);
  await pass(restMs - 5);
  expect(update).toHaveBeenCalledTimes(1);
  await pass(5);
  expect(update).toHaveBeenCalledTimes(2);
});

test('while a person types, an update waits until a key has been painted, or until they pause', async () => {
  pacer.noteKeystroke();
  await paint();
  await arrive();
  await pass(200);
  pacer.noteKeystroke();
  await pass(100);
  expect(update).toHaveBeenCalledTimes(0);
  await paint();
  expect(update).toHaveBeenCalledTimes(1);
  await paint();
  await arrive();
  expect(update).toHaveBeenCalledTimes(1);
  await pass(250);
  expect(update).toHaveBeenCalledTimes(2);
});

test('a tab that was hidden before its frame was painted still takes updates', async () => {
  await arrive();
  vi.stubGlobal('document', { hidden: true });
  await arrive();
  await arrive();
  expect(update).toHaveBeenCalledTimes(3);
});
