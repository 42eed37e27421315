import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import { LineSplitter } from '@/common/line-splitter';
import type { TestEvent } from '@/domain/test-events';
import type { Collector } from './collector';

const CHARACTERS_PER_TURN = 64 * 1024;

const testEvent: z.ZodType<TestEvent> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('runner'), name: z.string() }),
  z.object({ type: z.literal(['start', 'end']) }),
  z.object({
    type: z.literal('test'),
    name: z.string(),
    file: z.string().nullable(),
    status: z.enum(['passed', 'failed', 'skipped']),
    message: z.string().optional(),
  }),
  z.object({ type: z.literal('unloaded'), file: z.string(), message: z.string() }),
  z.object({ type: z.literal('fault'), message: z.string() }),
]);

/** Reads what the probes wrote. False at a line that no probe writes, since it may stand where a failure stood. */
export async function readProbeEvents(text: string, collector: Collector) {
  const lines = new LineSplitter((line) => collector.add(testEvent.parse(JSON.parse(line))));
  try {
    for (let start = 0; start < text.length; start += CHARACTERS_PER_TURN) {
      lines.write(text.slice(start, start + CHARACTERS_PER_TURN));
      await nextTurn();
    }
    lines.end();
    return true;
  } catch {
    return false;
  }
}
