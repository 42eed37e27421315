// The attention queue through the built server. docs/performance.md has the method.
import { bearer } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { Scratch } from '../test/support/scratch.js';

const FIRST_PAGES = 41;
const POLLS = 1001;
const BATCH = 50;

const median = (samples) => samples.sort((a, b) => a - b)[Math.floor(samples.length / 2)];

const scratch = new Scratch();
try {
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

  const row = (work, ours, beside, target) => {
    const [ms, besideMs, ratio] = [ours, beside, ours / beside].map((figure) => Number(figure.toFixed(2)));
    return { work, ms, 'beside, ms': besideMs, ratio, target, met: ratio <= target };
  };
  console.table([
    row('First page, 10,000 tasks beside 1,000', large, small, 3),
    row('Unchanged poll beside /healthz', median(polls), median(health), 2),
  ]);
} finally {
  await scratch.remove();
}
