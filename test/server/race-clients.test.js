// Races as the demo, the CLI and a person's own agent start and decide them.
import { expect } from 'vitest';
import { connectTools } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { cliOf } from '../support/program.js';
import { doubling, nodeTest, RaceHandle, solutions, suite, test } from '../support/races.js';
import { writeFiles } from '../support/scratch.js';

test('the CLI starts a race, shows why one entrant leads, and keeps it', async ({ server, scratch, agent }) => {
  const { json, text } = cliOf(server, scratch);
  const rival = await addFakeAgent(server, scratch);
  const { id } = await json(
    ...['task', 'create', '--title', 'Double', '--prompt', 'Fix it', '--repo', scratch.repository(doubling)],
    ...['--race', rival.id, '--model', 'vendor/big:v1', '--option', 'effort=high'],
    ...['--agent', agent.id, '--model', 'small'],
    ...['--check', JSON.stringify(nodeTest.argv), '--budget-usd', '2.5', '--budget-minutes', '30'],
  );
  const race = Object.assign(new RaceHandle(server, id), { agents: [agent, rival] });
  scratch.cleanups.push(() => race.do('archive'));
  await race.play(0, solutions.partial, { cost: 0.25 });
  const tests = suite({ zero: [0, 0], two: [2, 4], 'below \u001b[2Jzero': [-1, -2] });
  await race.play(1, { ...solutions.whole, 'test/double.test.mjs': tests });
  const waited = await text('task', 'wait', id);
  expect(waited).toMatch(/One entrant leads.*\n.*2 of 2 ended, 2 verified/);
  expect(waited).not.toContain('not started');

  const [shown, comparison, list] = await Promise.all([
    json('race', 'show', id),
    text('race', 'show', id),
    text('task', 'list'),
  ]);
  expect(shown).toMatchObject({ status: 'ready', winner: null, budget: { costUsd: 2.5, wallClockSeconds: 1800 } });
  expect(shown.entrants).toMatchObject([
    { agentId: agent.id, outcome: 'verified', rank: 2, cost: 0.25, rivalTests: { passed: 0, failed: 1 } },
    { agentId: rival.id, outcome: 'verified', rank: 1, cost: null, rivalTests: { passed: 1, failed: 0 } },
  ]);
  const [partial, whole] = shown.entrants;
  expect(comparison).toMatch(
    new RegExp(
      `${whole.id} .* · vendor/big:v1 · high \\(rank 1.*\\n${partial.id} .* · small .*\\n +fails “below .*zero”`,
    ),
  );
  expect(comparison).not.toContain('\u001b');
  expect(list).toContain('2 entrants, keep one');

  expect(await json('race', 'pick', id, whole.id)).toMatchObject({ status: 'decided', winner: whole.id });
  const [diff, kept] = await Promise.all([text('race', 'diff', id, partial.id), text('task', 'show', whole.id)]);
  expect(diff).toContain('+export const double = (n) => Math.abs(n) * 2;');
  expect(kept).toContain(`${id}, which kept it`);
});

test('the CLI refuses flags that belong to no race, or to no one agent', async ({ server, scratch }) => {
  const { json } = cliOf(server, scratch);
  const refusalOf = async (...flags) =>
    (await json('task', 'create', '--title', 'T', '--prompt', 'P', '--agent', 'demo', ...flags)).error.message;
  expect(
    await Promise.all([
      refusalOf('--pick', 'best'),
      refusalOf('--budget-minutes', '5'),
      refusalOf('--race', 'demo', '--budget-usd', '0'),
      refusalOf('--race', 'demo', '--model', 'a', '--model', 'b'),
    ]),
  ).toEqual(
    ['--pick is for a race', '--budget-minutes is for a race', 'more than 0', '--model twice'].map((cause) =>
      expect.stringContaining(cause),
    ),
  );
});

test('a person’s agent starts and decides a race, which is no sign-off, and an entrant has no such tools', async ({
  server,
  scratch,
  agent,
}) => {
  const { token } = await server.api.personalTokens.create.mutate({ name: 'My agent' });
  const headers = [{ name: 'authorization', value: `Bearer ${token}` }];
  const client = await connectTools({ url: `${server.url}/mcp`, headers });
  scratch.cleanups.push(() => client.close());
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;

  const fields = { title: 'Greet', prompt: 'Greet', agentId: agent.id, repositories: [scratch.repository()] };
  const rivals = [{ agentId: agent.id, settings: { model: 'big' } }];
  expect((await call('board_task_create', { ...fields, race: { rivals, budget: { usd: 1 } } })).code).toBe(
    'validation',
  );
  const { id } = (await call('board_task_create', { ...fields, race: { rivals } })).data;
  for (const turn of [await agent.nextTurn(), await agent.nextTurn()]) {
    expect(await turn.tool('board_race_get', { id })).toMatchObject({ code: 'not_found' });
    writeFiles(turn.peer.cwd, { 'greeting.txt': 'hello\n' });
    turn.end();
  }
  const race = new RaceHandle(server, id);
  scratch.cleanups.push(() => race.do('archive'));
  await race.settled();
  const { status, entrants } = (await call('board_race_get', { id })).data;
  expect([status, entrants[1].label]).toEqual(['none_verified', expect.stringMatching(/ · big$/)]);

  const [first, second] = entrants.map((entrant) => entrant.id);
  expect((await call('board_race_pick', { id, entrantId: first })).data.winner).toBe(first);
  await race.settled();
  expect((await call('board_race_pick', { id, entrantId: second })).code).toBe('conflict');
  expect((await call('board_race_pick', { id, entrantId: second, replaces: first })).data.winner).toBe(second);
  await call('board_task_move', { id, step: 'Done' });
  expect(await race.settled()).toMatchObject({ state: 'blocked', pendingMove: { reason: 'sign_off' } });
});

test('in the demo race a whole fix leads a partial one, and the bent test is caught', async ({ server }) => {
  const race = new RaceHandle(server, (await server.api.project.startDemoRace.mutate({})).id);
  await expect.poll(async () => (await race.show()).status, { timeout: 90_000 }).toBe('ready');
  const { entrants } = await race.show();
  expect(entrants).toMatchObject([
    { label: 'Demo agent (scripted) · hasty', rank: 3, verdict: 'old_tests_fail', cost: null },
    { label: 'Demo agent (scripted) · minimal', rank: 2, verdict: 'proven', rivalTests: { passed: 2, failed: 1 } },
    { label: 'Demo agent (scripted) · thorough', rank: 1, verdict: 'proven', rivalTests: { passed: 1, failed: 0 } },
  ]);

  await server.api.races.pick.mutate({ ...race.ref, entrantId: entrants[0].id });
  await race.chat('send', { text: 'Do not change the test' });
  await expect.poll(() => race.get(), { timeout: 60_000 }).toMatchObject({ verdict: 'proven' });
}, 180_000);
