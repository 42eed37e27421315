// @module-tag postgres
import { join } from 'node:path';
import { expect } from 'vitest';
import { describeScoreboard } from '@/cli/scoreboard';
import { claude, jsonl } from '../support/agent-logs.js';
import { TaskHandle } from '../support/harness.js';
import { quiz, runTests, test } from '../support/proof.js';
import { writeFiles } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const answer = (turn, value) => writeFiles(turn.peer.cwd, { 'answer.txt': `${value}\n` });
const spend = (turn, amount) => turn.update('usage_update', { used: 1, size: 10, cost: { amount, currency: 'USD' } });
const scoresOf = async (server, agent) =>
  (await server.api.usage.scoreboard.query({})).byAgent.filter(({ agentId }) => agentId === agent.id);

test('agents are scored by what the checks said of each "done", and totals add up', async ({
  server,
  scratch,
  agent,
}) => {
  const shop = { path: scratch.repository(quiz, '=shop') };
  const site = { path: scratch.repository(undefined, 'site') };
  await server.api.project.saveRepository.mutate(shop);
  await claimOwner(server);
  const ana = await invite(server, 'Ana', 'member');
  const begin = async (person, fields) => {
    const input = { repositories: [shop], checks: [runTests], ...fields };
    return [await TaskHandle.create(person, scratch, agent.id, input), await agent.nextTurn()];
  };

  const [right, rightTurn] = await begin(ana);
  answer(rightTurn, 42);
  spend(rightTurn, 1).end();
  await right.settled();
  await right.do('archive');

  const [fixed, wrongTurn] = await begin(ana, { fixAttempts: 1 });
  answer(wrongTurn, 43);
  wrongTurn.end();
  const fixTurn = await agent.nextTurn();
  answer(fixTurn, 42);
  spend(fixTurn, 2).end();
  await fixed.settled();

  // A turn that is stopped halfway says nothing. This task's cost stays unknown.
  const [resumed, stoppedTurn] = await begin(ana);
  answer(stoppedTurn, 4);
  await resumed.chat('stop');
  expect((await resumed.settled()).proof.failed).toBe(1);
  await resumed.send('Go on');
  const lastTurn = await agent.nextTurn();
  answer(lastTurn, 42);
  lastTurn.end();
  await resumed.settled();

  const [unchecked, uncheckedTurn] = await begin(server, { checks: [], repositories: [site, shop] });
  spend(uncheckedTurn, 4).end();
  await unchecked.settled();

  const score = {
    firstTry: { count: 2, of: 3 },
    contradicted: { count: 1, of: 4 },
    verified: { tasks: 3, priced: 2, costPerTask: 1.5, costBasis: 'client' },
  };
  const byAgent = [{ agentId: agent.id, agent: agent.id, model: 'small', ...score }];
  const scoreboard = await server.api.usage.scoreboard.query({});
  expect(scoreboard).toMatchObject({ total: score, byAgent, byRepository: [{ label: '=shop', ...score, byAgent }] });
  expect(describeScoreboard(scoreboard, 'repository')).toMatch(/small +2 of 3 +1 of 4 +1.50 USD \(2 of 3 priced\)/);
  expect((await server.api.usage.scoreboard.query({ to: '2020-01-01' })).byAgent).toEqual([]);
  const csv = await (await fetch(`${server.url}/v1/scoreboard.csv`, { headers: server.headers })).text();
  expect(csv).toContain(`\n'=shop,${agent.id},small,3,2,4,1,3,2,1.500000,client\n`);

  // A session that Taskproof only saw in a log has no person, and counts for the repository in which it ran.
  const cwd = join(site.path, 'docs');
  writeFiles(server.env.HOME, { [claude.path('seen')]: jsonl(claude.reply('seen', 'seen', 100, 10, { cwd })) });
  await server.api.usage.import.mutate({});
  const report = await server.api.usage.report.query({});
  const costs = (groups) => Object.fromEntries(groups.map(({ label, cost }) => [label, cost.amount]));
  const seen = expect.closeTo(report.cost.amount - 7, 6);
  expect(costs(report.byPerson)).toEqual({ Ana: 3, Owner: 4, '': seen });
  expect(costs(report.byRepository)).toEqual({ '=shop': 3, '=shop + site': 4, site: seen });
  expect(await server.api.usage.csv.query({})).toContain(",Ana,'=shop\n");
});

test('asking to complete is a "done", though the turn goes on and mends it', async ({ quizTask, server, agent }) => {
  const { task, turn } = await quizTask({ ships: true });
  answer(turn, 43);
  await turn.tool('task', { action: 'complete', text: 'Done' });
  answer(turn, 42);
  turn.end();
  await task.settled();
  expect(await scoresOf(server, agent)).toMatchObject([
    { firstTry: { count: 0, of: 1 }, contradicted: { count: 1, of: 2 }, verified: { tasks: 1, costPerTask: null } },
  ]);
});
