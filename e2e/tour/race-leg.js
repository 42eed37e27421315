import { doubling, solutions } from '../../test/support/race-solutions.js';
import { writeFiles } from '../../test/support/scratch.js';
import { button, showPanel } from '../support/fixtures.js';
import { MARKUP } from './furnish.js';

export async function race({ tour, page, api, agent, scratch }) {
  await tour.open('/');
  await button(page, 'New task').click();
  await button(page, 'Race several agents').click();
  await tour.stop('new race', 'Budget in minutes');
  await button(page, 'Remove entrant B').click();

  const { id: taskId } = await api.tasks.create.mutate({
    title: 'Make double() double',
    prompt: 'It squares.',
    agentId: agent.id,
    repositories: [{ path: scratch.repository(doubling, 'maths') }],
    checks: [{ kind: 'command', name: 'Tests', argv: [process.execPath, '--test'] }],
    race: { rivals: [{ agentId: agent.id }, { agentId: agent.id }], budget: { costUsd: 2, wallClockSeconds: 3600 } },
  });
  async function finish(files) {
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, files);
    turn.say(`It is fixed. ${MARKUP}`).end();
  }
  await finish(solutions.whole);
  await finish(solutions.partial);
  await tour.open(`/tasks/${taskId}`);
  await tour.stop('race under way', page.getByRole('button', { name: /2 passed, 1 failed$/ }));
  await tour.dialog('Keep this one');
  await page.getByRole('link', { name: 'Chat', exact: true }).first().click();
  await tour.stop('entrant', 'One of 3 entrants in a race.');

  await finish(solutions.cheat);
  await tour.open('/needs-you');
  const keepLeader = page
    .getByRole('article', { name: 'Make double() double' })
    .getByRole('button', { name: /^Keep / });
  await tour.stop('race in Needs you', keepLeader);
  await keepLeader.click();
  await keepLeader.waitFor({ state: 'detached' });
  await tour.open(`/tasks/${taskId}`);
  await showPanel(page, 'Proof');
  await tour.stop('race on the receipt', 'from a race of 3');
  await page.getByRole('link', { name: 'See the race' }).click();
  await tour.stop('decided race', page.getByRole('group', { name: 'double.mjs', exact: true }).getByRole('table'));
  await api.tasks.delete.mutate({ taskId });
}
