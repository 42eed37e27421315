import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { installation } from '@/common/installation';
import type { TestEvent } from '@/domain/test-events';
import { readJunit } from '../checks/junit';
import type { Collector } from './collector';

/** A longer report would hold up the server while it is parsed. */
const INLINE_CHARACTERS = 128 * 1024;
const EVENTS_PER_TURN = 1000;

async function readInWorker(xml: string): Promise<TestEvent[]> {
  const [events] = await once(new Worker(installation.junitWorker, { workerData: xml }), 'message');
  return events;
}

/** Fails, with the reason, if the text is no JUnit report. */
export async function collectJunit(xml: string, collector: Collector) {
  const events = xml.length > INLINE_CHARACTERS ? await readInWorker(xml) : readJunit(xml);
  for (const [index, event] of events.entries()) {
    collector.add(event);
    if (index % EVENTS_PER_TURN === 0) await nextTurn();
  }
}
