// Finds and reads logs, so that the server's own thread only stores what they add up to.
import { once } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { LogProblem } from '@/domain/observed';
import { type HelperJob, help, readAhead, startHelpers } from './logs/read-ahead';
import {
  findLogs,
  inOrder,
  type LastRead,
  type LogSummary,
  logsToRead,
  type Places,
  readLogs,
  type Survey,
  tidyCheckpoints,
} from './logs/scan';

/** Small enough that storing one does not keep a chat's commit waiting. */
const BATCH = 200;

export interface ImportJob {
  places: Places;
  /** By log. */
  lastRead: Map<string, LastRead>;
}

/** A survey that finds changes is answered with the known tallies, which are too large to send for nothing. */
export type ImportMessage =
  ({ type: 'survey'; changed: number } & Survey) | { type: 'batch'; results: (LogSummary | LogProblem)[] };

async function lead({ places, lastRead }: ImportJob, port: MessagePort) {
  const send = (message: ImportMessage) => port.postMessage(message);
  const { logs, ...survey } = findLogs(places);
  const changed = logsToRead(logs, lastRead);
  send({ type: 'survey', changed: changed.length, ...survey });
  if (changed.length === 0) return;

  const helpers = startHelpers(places, changed.length);
  tidyCheckpoints(places, logs);
  const ordered = inOrder(changed);
  const [known] = await once(port, 'message');
  const results = [];
  for (const result of readLogs(ordered, known, readAhead(helpers, ordered, known))) {
    if (results.push(result) === BATCH) send({ type: 'batch', results: results.splice(0) });
  }
  if (results.length > 0) send({ type: 'batch', results });
}

if (!parentPort) throw new Error('This runs as a worker thread.');
const job: ImportJob | HelperJob = workerData;
if ('port' in job) await help(job);
else await lead(job, parentPort);
