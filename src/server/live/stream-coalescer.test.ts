import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type Broadcast, StreamCoalescer, TEXT_BURST } from './stream-coalescer';

const text = (offset: number, piece: string, messageId = 'a'): Broadcast => ({
  type: 'text',
  span: { messageId, offset, text: piece },
});

function listen() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const coalescer = new StreamCoalescer();
  const heard: Broadcast[] = [];
  coalescer.listeners.add((frame) => heard.push(frame));
  return { coalescer, heard };
}

test('a short burst goes out at once; text beyond it is joined, and nothing overtakes it', () => {
  const { coalescer, heard } = listen();
  const burst = Array.from({ length: TEXT_BURST }, (_, offset) => text(offset, 'x'));
  const event: Broadcast = { type: 'event', cursor: 1, event: 'stored' };

  for (const frame of [...burst, text(TEXT_BURST, 'y'), text(TEXT_BURST + 1, 'z')]) coalescer.send(frame);
  expect(heard.splice(0)).toEqual(burst);
  for (const frame of [event, text(TEXT_BURST + 2, '!'), text(4, 'other', 'b')]) coalescer.send(frame);
  expect(heard.splice(0)).toEqual([text(TEXT_BURST, 'yz'), event, text(TEXT_BURST + 2, '!')]);
  vi.advanceTimersByTime(40);
  coalescer.send(text(9, '.', 'b'));
  expect(heard).toEqual([text(4, 'other', 'b'), text(9, '.', 'b')]);
});

test('at any pace, text arrives whole within 15 ms, in about one frame for each 15 ms at most', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(20), { maxLength: 100, size: 'max' }), (gaps) => {
      const { coalescer, heard } = listen();
      const began = performance.now();
      for (const [offset, gap] of gaps.entries()) {
        vi.advanceTimersByTime(gap);
        coalescer.send(text(offset, 'x'));
      }
      vi.advanceTimersByTime(15);
      let length = 0;
      for (const { span } of heard) {
        expect(span.offset).toBe(length);
        length += span.text.length;
      }
      expect(length).toBe(gaps.length);
      expect(heard.length).toBeLessThanOrEqual(TEXT_BURST + (performance.now() - began) / 15);
    }),
  );
});
