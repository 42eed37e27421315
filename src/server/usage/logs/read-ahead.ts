import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { installation } from '@/common/installation';
import { type FoundLog, findLogs, type Guess, guess, type Places } from './scan';
import type { Tally } from './tally';

const MOST_THREADS = 4;
/** Fewer are read before another thread has started. */
const LOGS_FOR_A_THREAD = 40;

export interface HelperJob {
  places: Places;
  /** One shared integer: the first place in the queue that no thread has taken. */
  next: Int32Array;
  port: MessagePort;
}

/** The logs to read, in order. */
type Queue = { key: string; before: Tally | undefined }[];

/** Starts the other threads, which get ready while this one puts the logs in order. */
export function startHelpers(places: Places, logCount: number) {
  const next = new Int32Array(new SharedArrayBuffer(4));
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.ceil(logCount / LOGS_FOR_A_THREAD));
  const ports = Array.from({ length: threads - 1 }, () => {
    const { port1, port2: port } = new MessageChannel();
    const workerData: HelperJob = { places, next, port };
    // Nothing waits for a helper: what it does not deliver is read by this thread.
    new Worker(installation.importWorker, { workerData, transferList: [port] }).on('error', () => {}).unref();
    return port1;
  });
  return { next, ports };
}

/** Has the helpers guess at the logs ahead. The function that it returns is asked about each log in turn. */
export function readAhead(
  { next, ports }: ReturnType<typeof startHelpers>,
  logs: FoundLog[],
  known: Map<string, Tally>,
) {
  const queue: Queue = logs.map(({ key }) => ({ key, before: known.get(key) }));
  for (const port of ports) port.postMessage(queue);

  const guesses = new Map<number, Guess>();
  return (wanted: number) => {
    for (;;) {
      for (const port of ports) {
        for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port))
          guesses.set(got.message.place, got.message.guessed);
      }
      const guessed = guesses.get(wanted);
      if (guesses.delete(wanted)) return guessed;
      const place = Atomics.add(next, 0, 1);
      const log = logs[place];
      if (!log || place === wanted) return undefined;
      guesses.set(place, guess(log, known.get(log.key)));
    }
  };
}

export async function help({ places, next, port }: HelperJob) {
  const logs = new Map(findLogs(places).logs.map((log) => [log.key, log]));
  const [queue] = (await once(port, 'message')) as [Queue];
  for (let place = Atomics.add(next, 0, 1); queue[place]; place = Atomics.add(next, 0, 1)) {
    const { key = '', before } = queue[place] ?? {};
    const log = logs.get(key);
    if (log) port.postMessage({ place, guessed: guess(log, before) });
  }
}
