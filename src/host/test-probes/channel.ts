import { appendFileSync } from 'node:fs';
import type { TestEvent } from '@/domain/test-events';
import { removeProbes } from './variables';

/** More than the server keeps, since it must see the whole of a secret to mask it. */
const TEXT_CHARACTERS = 12_000;

// Taken now, since tests replace such functions with stubs.
const append = appendFileSync;
const { stringify } = JSON;
const eventsFile = process.env.TASKPROOF_TEST_EVENTS;

export type Send = (event: TestEvent) => void;

const shorten = (_key: string, value: unknown) => (typeof value === 'string' ? value.slice(0, TEXT_CHARACTERS) : value);

/** Each event is one append, so runners that work side by side do not mix their lines. */
export const send: Send = (event) => {
  try {
    if (eventsFile) append(eventsFile, `${stringify(event, shorten)}\n`);
  } catch {
    // A suite must not fail because its results cannot be written.
  }
};

/**
 * Makes this process the one that reports. Its tests, and the programs that they start, then have the environment that
 * they would have without the probes, so a runner that a test starts is not counted. False if it was claimed before.
 */
export function claimRun() {
  if (!process.env.TASKPROOF_TEST_EVENTS) return false;
  removeProbes(process.env);
  return true;
}

/** Tests can throw anything. */
export function describeError(error: unknown) {
  try {
    return String((error as Error | undefined)?.message ?? error ?? '');
  } catch {
    return '';
  }
}
