// The attention queue through the built server.
import { bearer } from '../test/support/clients.js';
import { Program } from '../test/support/program.js';
import { inTurns, row } from './measure.mjs';
import { copyTask, withDatabase } from './seed.mjs';

const FIRST_PAGES = 41;
const POLLS = 1001;

/** A server whose queue holds so many tasks, and the ways to time it. */
async function queueOf(scratch, size) {
  const program = await (await Program.create(scratch)).serve();
  // Every task of this workflow waits for a sign-off, so every one is in the queue.
  const { id: workflow } = await program.api.workflows.create.mutate({
    name: 'Bench',
    steps: [
      { id: 'work', name: 'Work', events: { on_enter: [{ type: 'move_to_next' }] } },
      { id: 'done', name: 'Done', completeTaskOnEnter: true },
    ],
  });
  const add = () => program.api.tasks.create.mutate({ title: 'Bench', prompt: 'Go', agentId: 'demo', workflow });
  const { id } = await program.api.tasks.wait.query({ taskId: (await add()).id });
  await withDatabase(program, (db) => copyTask(db, id, size - 1));

  async function get(path) {
    const start = performance.now();
    const body = await (await fetch(program.url + path, { headers: bearer(program.token) })).json();
    return { body, ms: performance.now() - start };
  }
  /** It follows a change of the queue, so it does not come from the cache. */
  async function firstPage() {
    await program.api.tasks.delete.mutate({ taskId: (await add()).id });
    const { body, ms } = await get('/v1/attention');
    if (body.total !== size) throw new Error(`Expected ${size} tasks in the queue, and got ${body.total}.`);
    return ms;
  }
  return { get, firstPage };
}

export default async function measure(scratch) {
  const [small, large] = await Promise.all([queueOf(scratch, 1000), queueOf(scratch, 10_000)]);
  const pages = await inTurns(FIRST_PAGES, large.firstPage, small.firstPage);
  const timeOf = (path) => async () => (await large.get(path)).ms;
  const polls = await inTurns(POLLS, timeOf('/v1/attention'), timeOf('/healthz'));
  return [
    row('First page with 10,000 tasks', pages[0], ['with 1,000', pages[1]], 3),
    row('Unchanged poll', polls[0], ['`/healthz`', polls[1]], 2),
  ];
}
