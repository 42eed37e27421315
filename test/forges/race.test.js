import { expect } from 'vitest';
import { receiptIn } from '@/domain/pull-request-body';
import { addFakeAgent } from '../support/fake-agent.js';
import { cliOf } from '../support/program.js';
import { doubling, nodeTest, RaceHandle, solutions } from '../support/races.js';
import { test as base } from './support/fixtures.js';
import { STATUS } from './support/opened.js';

const test = base.extend({ hostedFiles: doubling });

test('the winner of an issue’s race goes on to a pull request whose receipt names the race', async ({
  server,
  scratch,
  agent,
  hosted,
  poll,
}) => {
  const cli = cliOf(server, scratch);
  const rival = await addFakeAgent(server, scratch);
  const entered = ['--agent', agent.id, '--race', rival.id, '--pick', 'best', '--check', JSON.stringify(nodeTest.argv)];
  const issue = await hosted.openIssue({ title: 'It squares' });
  const { id } = await cli.json('task', 'create', '--issue', issue.url, ...entered);
  const race = Object.assign(new RaceHandle(server, id), { agents: [agent, rival] });
  await race.play(0, solutions.partial);
  await race.play(1, solutions.whole);
  const { winner, entrants } = await race.result();
  const [partial, whole] = entrants;
  expect(winner).toBe(whole.id);

  await server.api.pullRequests.open.mutate(race.ref);
  await poll();
  const [pull, ...others] = await hosted.pulls();
  expect(others).toEqual([]);
  expect(receiptIn(pull.body)).toMatch(/^## Verified by new tests.*won a race of 2 on the evidence.*rank 2/s);
  expect(await hosted.statuses(pull.commit)).toMatchObject([{ name: STATUS, state: 'success' }]);

  expect((await cli.json('race', 'pick', id, partial.id)).error.message).toContain('has an open pull request');
  await hosted.editPull(pull.number, { state: 'closed' });
  await poll();
  expect(await cli.json('race', 'pick', id, partial.id)).toMatchObject({ winner: partial.id });
  await race.settled();

  await hosted.commit('fix', solutions.untested);
  const { url } = await hosted.openPull({ branch: 'fix' });
  expect((await cli.json('task', 'create', '--issue', url, ...entered)).error.message).toContain('cannot be a race');
});
