import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { limits } from '@/domain/limits';

// A regular expression can take forever. Only a context's timeout stops one, and its thread stands still until then.
const MATCHER = `
  const { parentPort, workerData: { pattern, text, timeout } } = require('node:worker_threads');
  const { runInNewContext } = require('node:vm');
  try {
    parentPort.postMessage(runInNewContext('new RegExp(pattern, "m").test(text)', { pattern, text }, { timeout }));
  } catch (error) {
    if (error.code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    parentPort.postMessage(null);
  }
`;

/** Matches on a thread of its own, so that a slow pattern holds up only its check. Null if it ran out of time. */
export async function matchPattern(pattern: string, text: string): Promise<boolean | null> {
  const workerData = { pattern, text, timeout: limits.patternSeconds * 1000 };
  const [matches] = await once(new Worker(MATCHER, { eval: true, execArgv: [], workerData }), 'message');
  return matches;
}
