// The attention queue through the built server.
import { bearer } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { median, row } from './measure.mjs';

const FIRST_PAGES = 41;
const POLLS = 1001;
const BATCH = 50;

export default async function measure(scratch) {
  const program = await (await Program.create(scratch)).serve();
  const { api } = program;
  const get = async (path) => {
    const start = performance.now();
    const body = await (await fetch(program.url + path, { headers: bearer(program.token) })).json();
    return { body, ms: performance.now() - start };
  };

  // Every task of this workflow waits for a sign-off, so every one is in the queue.
  const { id: workflow } = await api.workflows.create.mutate({
    name: 'Bench',
    steps: [
      { id: 'work', name: 'Work', events: { on_enter: [{ type: 'move_to_next' }] } },
      { id: 'done', name: 'Done', completeTaskOnEnter: true },
    ],
  });
  const add = () => api.tasks.create.mutate({ title: 'Bench', prompt: 'Go', agentId: 'demo', workflow });

  let tasks = 0;
  /** Each page follows a change of the queue, so none comes from the cache. */
  async function firstPageAt(size) {
    for (; tasks < size; tasks += BATCH) await Promise.all(Array.from({ length: BATCH }, add));
    const samples = [];
    for (let round = 0; round < FIRST_PAGES; round++) {
      const { id: taskId } = await add();
      await api.tasks.delete.mutate({ taskId });
      const { body, ms } = await get('/v1/attention');
      if (body.total !== size) throw new Error(`Expected ${size} tasks in the queue, and got ${body.total}.`);
      samples.push(ms);
    }
    return median(samples);
  }
  const [small, large] = [await firstPageAt(1000), await firstPageAt(10_000)];

  const [polls, health] = [[], []];
  for (let round = 0; round < POLLS; round++) {
    polls.push((await get('/v1/attention')).ms);
    health.push((await get('/healthz')).ms);
  }

  return [
    row('First page with 10,000 tasks', large, ['with 1,000', small], 3),
    row('Unchanged poll', median(polls), ['`/healthz`', median(health)], 2),
  ];
}
