import { expect, onTestFinished, test, vi } from 'vitest';
import { type Broadcast, StreamCoalescer } from './stream-coalescer';

const text = (offset: number, piece: string, messageId = 'a'): Broadcast => ({
  type: 'text',
  span: { messageId, offset, text: piece },
});

test('text that follows closely is joined, and nothing overtakes it', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const channel = new StreamCoalescer();
  const heard: Broadcast[] = [];
  channel.listeners.add((frame) => heard.push(frame));
  const event: Broadcast = { type: 'event', cursor: 1, event: 'stored' };

  for (const frame of [text(0, 'x'), text(1, 'y'), text(2, 'z')]) channel.send(frame);
  expect(heard.splice(0)).toEqual([text(0, 'x')]);
  for (const frame of [event, text(3, '!'), text(4, 'other', 'b')]) channel.send(frame);
  expect(heard.splice(0)).toEqual([text(1, 'yz'), event, text(3, '!')]);
  vi.advanceTimersByTime(40);
  channel.send(text(9, '.', 'b'));
  expect(heard).toEqual([text(4, 'other', 'b'), text(9, '.', 'b')]);
});
