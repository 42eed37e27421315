// A bystander's task list, and the server's memory, while one client or agent floods the server.
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { Program } from '../test/support/program.js';
import { floods } from './floods-inputs.mjs';
import { figure, range, row } from './measure.mjs';

const SHORTEST_WATCH_MS = 4000;

async function watch({ url, server }, token, flood) {
  const bystander = new Worker('./bench/floods-bystander.mjs', { workerData: { url, token, pid: server.pid } });
  await once(bystander, 'message');
  const figures = once(bystander, 'message');
  await Promise.all([flood(), pause(SHORTEST_WATCH_MS)]);
  bystander.postMessage('stop');
  return (await figures.finally(() => bystander.terminate()))[0];
}

export default async function measure(scratch) {
  const rows = [];
  const only = process.env.FLOOD ?? '';
  for (const [name, prepare] of Object.entries(floods).filter(([title]) => title.includes(only))) {
    const program = await (await Program.create(scratch)).serve();
    const agent = await addFakeAgent(program, scratch);
    const { token } = await program.api.personalTokens.create.mutate({ name: 'bystander' });
    for (const n of range(20))
      await program.api.tasks.create.mutate({ title: `Task ${n}`, prompt: 'Go', agentId: agent.id, step: 'Backlog' });

    const flood = await prepare({ program, agent, scratch });
    // The first watch only lets the server's code get warm.
    await watch(program, token, () => {});
    const idle = await watch(program, token, () => {});
    const flooded = await watch(program, token, flood);
    rows.push(
      row(`${name} (longest wait ${figure(flooded.longest)})`, flooded.mean, ['idle', idle.mean], 3),
      row('Memory meanwhile', flooded.megabytes, ['idle', idle.megabytes], 1.5, 'MB'),
    );
    console.error(rows.slice(-2).join('\n'));
    await program.kill('SIGTERM');
  }
  return rows;
}
