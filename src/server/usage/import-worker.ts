// Finds and reads logs, so that the server's own thread only stores what they add up to.
import { once } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { LogProblem } from '@/domain/observed';
import { type HelperJob, readAhead, runHelper, startHelpers } from './logs/read-ahead';
import {
  findLogs,
  inOrder,
  type LastRead,
  type LogLocations,
  type LogSummary,
  type LogsFound,
  logsToRead,
  readLogs,
  tidyCheckpoints,
} from './logs/scan';

/** Small enough that storing one does not keep a chat's commit waiting. */
const BATCH = 200;

export interface ImportJob {
  locations: LogLocations;
  /** By log. */
  lastRead: Map<string, LastRead>;
}

/**
 * The worker first sends a survey. Only if it found changed logs does the server reply with the stored tallies, which
 * are large. The results then follow in batches.
 */
export type ImportMessage =
  ({ type: 'survey'; changed: number } & LogsFound) | { type: 'batch'; results: (LogSummary | LogProblem)[] };

async function readChangedLogs({ locations, lastRead }: ImportJob, port: MessagePort) {
  const send = (message: ImportMessage) => port.postMessage(message);
  const { logs, ...survey } = findLogs(locations);
  const changed = logsToRead(logs, lastRead);
  send({ type: 'survey', changed: changed.length, ...survey });
  if (changed.length === 0) return;

  const helpers = startHelpers(locations, changed.length);
  tidyCheckpoints(locations, logs);
  const ordered = inOrder(changed);
  const [known] = await once(port, 'message');
  const results = [];
  for (const result of readLogs(ordered, known, readAhead(helpers, ordered, known))) {
    results.push(result);
    if (results.length === BATCH) send({ type: 'batch', results: results.splice(0) });
  }
  if (results.length > 0) send({ type: 'batch', results });
}

if (!parentPort) throw new Error('This runs as a worker thread.');
const job: ImportJob | HelperJob = workerData;
if ('port' in job) await runHelper(job);
else await readChangedLogs(job, parentPort);
