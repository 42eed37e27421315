import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

const SHORTEST_WATCH_MS = 4000;

/** How long another person's task list takes, and the server's memory, while `load` runs. */
export async function watchAsBystander({ url, server }, token, load) {
  const bystander = new Worker('./bench/floods-bystander.mjs', { workerData: { url, token, pid: server.pid } });
  await once(bystander, 'message');
  const figures = once(bystander, 'message');
  try {
    await Promise.all([load(), pause(SHORTEST_WATCH_MS)]);
    bystander.postMessage('stop');
    return (await figures)[0];
  } finally {
    await bystander.terminate();
  }
}
