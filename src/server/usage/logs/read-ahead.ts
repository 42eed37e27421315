import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { installation } from '@/common/installation';
import { type FoundLog, findLogs, type Guess, guess, type LogLocations } from './scan';
import type { Tally } from './tally';

const MOST_THREADS = 4;
/** With fewer logs than this, reading them is quicker than starting another thread. */
const LOGS_FOR_A_THREAD = 40;

export interface HelperJob {
  locations: LogLocations;
  /** One shared integer: the first index of the queue that no thread has taken. */
  next: Int32Array;
  port: MessagePort;
}

/** The logs to read, in order. */
type Queue = { key: string; before: Tally | undefined }[];

/** Starts the other threads, which get ready while this one puts the logs in order. */
export function startHelpers(locations: LogLocations, logCount: number) {
  const next = new Int32Array(new SharedArrayBuffer(4));
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.ceil(logCount / LOGS_FOR_A_THREAD));
  const ports = Array.from({ length: threads - 1 }, () => {
    const { port1, port2: port } = new MessageChannel();
    const workerData: HelperJob = { locations, next, port };
    // Nothing waits for a helper: what it does not deliver is read by this thread.
    new Worker(installation.importWorker, { workerData, transferList: [port] }).on('error', () => {}).unref();
    return port1;
  });
  return { next, ports };
}

/**
 * Has the helper threads make a `Guess` for the logs further on. Returns a function to call with each log's index in
 * turn. It gives that log's guess, or undefined if the caller must read the log itself. While it waits for a helper, it
 * makes guesses too.
 */
export function readAhead(
  { next, ports }: ReturnType<typeof startHelpers>,
  logs: FoundLog[],
  known: Map<string, Tally>,
) {
  const queue: Queue = logs.map(({ key }) => ({ key, before: known.get(key) }));
  for (const port of ports) port.postMessage(queue);

  const guesses = new Map<number, Guess>();
  return (wantedIndex: number) => {
    for (;;) {
      for (const port of ports) {
        for (let received = receiveMessageOnPort(port); received; received = receiveMessageOnPort(port))
          guesses.set(received.message.index, received.message.guessed);
      }
      const guessed = guesses.get(wantedIndex);
      if (guesses.delete(wantedIndex)) return guessed;
      const index = Atomics.add(next, 0, 1);
      const log = logs[index];
      if (!log || index === wantedIndex) return undefined;
      guesses.set(index, guess(log, known.get(log.key)));
    }
  };
}

export async function runHelper({ locations, next, port }: HelperJob) {
  const logs = new Map(findLogs(locations).logs.map((log) => [log.key, log]));
  const [queue] = (await once(port, 'message')) as [Queue];
  for (let index = Atomics.add(next, 0, 1); queue[index]; index = Atomics.add(next, 0, 1)) {
    const { key = '', before } = queue[index] ?? {};
    const log = logs.get(key);
    if (log) port.postMessage({ index, guessed: guess(log, before) });
  }
}
