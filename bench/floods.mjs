// A bystander's task list, and the server's memory, while one client or agent floods the server.
import { addFakeAgent } from '../test/support/fake-agent.js';
import { Program } from '../test/support/program.js';
import { watchAsBystander } from './bystander.mjs';
import { floods } from './floods-inputs.mjs';
import { figure, range, row } from './measure.mjs';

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
    await watchAsBystander(program, token, () => {});
    const idle = await watchAsBystander(program, token, () => {});
    const flooded = await watchAsBystander(program, token, flood);
    rows.push(
      row(`${name} (longest wait ${figure(flooded.longest)})`, flooded.mean, ['idle', idle.mean], 3),
      row('Memory meanwhile', flooded.megabytes, ['idle', idle.megabytes], 1.5, 'MB'),
    );
    console.error(rows.slice(-2).join('\n'));
    await program.kill('SIGTERM');
  }
  return rows;
}
