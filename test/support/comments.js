import { test as base } from './proof.js';
import { writeFiles } from './scratch.js';
import { claimOwner, invite } from './team.js';

export const cart = [
  'export function total(items) {',
  '  let sum = 0;',
  '  for (const item of items) {',
  '    sum += item.price;',
  '  }',
  '  return sum;',
  '}',
];
export const fileOf = (lines) => `${lines.join('\n')}\n`;

export const test = base.extend({
  team: [
    async ({ server }, use) => {
      await use({
        owner: await claimOwner(server),
        ana: await invite(server, 'Ana', 'member'),
        ben: await invite(server, 'Ben', 'member'),
        vic: await invite(server, 'Vic', 'viewer'),
      });
    },
    { scope: 'file' },
  ],
  /** A task whose agent has rewritten the loop of cart.js. */
  async changed({ scratch, newTask, agent }, use) {
    const path = scratch.repository({ 'cart.js': fileOf(cart.with(3, '    sum += item.cost;')) });
    const task = await newTask({ repositories: [{ path }] });
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, { 'cart.js': fileOf(cart) });
    turn.end();
    const [{ id: repositoryId }] = (await task.settled()).repositories;
    const on = (start, lines, side = 'new') => ({ kind: 'lines', repositoryId, path: 'cart.js', side, start, lines });
    await use({ task, turn, cwd: turn.peer.cwd, on });
  },
});

export const start = async ({ api }, task, subject, text, fields) =>
  (await api.comments.start.mutate({ ...task.ref, subject, text, ...fields })).threadId;

export async function review({ api }, task, decision, text) {
  const { tree } = await api.reviews.prepare.query(task.ref);
  return api.reviews.submit.mutate({ ...task.ref, decision, text, tree });
}
