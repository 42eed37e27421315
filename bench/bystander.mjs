import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

const SHORTEST_WATCH_MS = 4000;

/** How long another person's task list takes, and the server's memory, while `load` runs. */
export async function watchAsBystander({ url, server }, token, load, filter = {}) {
  const workerData = { url, token, filter, pid: server.pid };
  const bystander = new Worker('./bench/floods-bystander.mjs', { workerData });
  await once(bystander, 'message');
  const figures = once(bystander, 'message');
  const stopped = Promise.all([load(), pause(SHORTEST_WATCH_MS)]).then(() => bystander.postMessage('stop'));
  const [[result]] = await Promise.all([figures, stopped]).finally(() => bystander.terminate());
  return result;
}
