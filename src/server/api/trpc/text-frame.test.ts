import { once } from 'node:events';
import { expect, test } from 'vitest';
import { Receiver } from 'ws';
import { textFrame } from './text-frame';

test.each([0, 1, 125, 126, 127, 65_535, 65_536, 300_000])('a client reads a frame of %i bytes', async (bytes) => {
  const text = '字'.repeat(Math.floor(bytes / 3)) + 'x'.repeat(bytes % 3);
  const receiver = new Receiver({ isServer: false });
  const read = once(receiver, 'message');
  receiver.write(textFrame(text));
  const [data, isBinary] = await read;
  expect([String(data), isBinary]).toEqual([text, false]);
});
