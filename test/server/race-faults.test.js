import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { refuse } from '../support/fake-agent.js';
import { TestServer } from '../support/harness.js';
import { heldCheck } from '../support/proof.js';
import { charge, doubling, RaceHandle, refusalOf, solutions, test } from '../support/races.js';
import { writeFiles } from '../support/scratch.js';
import { addWorkflow, completes, works } from '../support/workflow.js';

const { whole, untested } = solutions;
const MINUTE = 60_000;

test('entrants that cannot start, crash, hang or run out of quota lose, and the race goes on', async ({
  newRace,
  server,
}) => {
  const workflow = (await addWorkflow(server, { Later: {}, Work: { ...works, isStart: true }, Done: completes })).id;
  const race = await newRace({ entrants: 5, workflow, step: 'Later', race: { pick: 'ladder' } });
  expect(await refusalOf(race.entrants[0].send('Begin'))).toContain('The race has not started.');
  race.agents[0].handlers['session/new'] = refuse(-32603, 'No such model');
  await race.move('Work');

  const crashing = await race.agents[1].nextTurn();
  writeFiles(crashing.peer.cwd, untested);
  crashing.peer.exit();
  (await race.agents[2].nextTurn()).fail({ code: -32603, message: 'You have hit your usage limit.' });
  await race.agents[3].nextTurn();
  await expect
    .poll(() => {
      server.clock.jump(8 * MINUTE);
      return race.column('loss');
    })
    .toContain('hung');
  await race.play(4, whole);

  expect(await race.settled()).toMatchObject({ state: 'completed', outcome: 'verified' });
  expect(await race.column('loss')).toEqual(['could_not_start', 'crashed', 'out_of_quota', 'hung', null]);
  expect((await race.show()).entrants[0].problem).toContain('No such model');
});

test('one budget of cost covers every entrant, and a person can go on with one afterwards', async ({ newRace }) => {
  const race = await newRace({ race: { pick: 'best', budget: { costUsd: 1 } } });
  charge(await race.agents[0].nextTurn(), 0.6);
  charge(await race.agents[1].nextTurn(), 0.6);
  expect(await race.result()).toMatchObject({ status: 'none_verified', exhausted: 'costUsd' });
  expect(await race.column('loss')).toEqual(['budget', 'budget']);

  await race.entrants[1].send('Finish it all the same');
  await race.play(1, untested);
  await expect.poll(race.show).toMatchObject({ winner: race.entrants[1].id });
});

test('when the time is up, the best of those that finished wins', async ({ newRace, server }) => {
  const race = await newRace({ race: { pick: 'best', budget: { wallClockSeconds: 60 } } });
  await race.play(0, untested);
  (await race.agents[1].nextTurn()).ask();
  await race.reaches(['finished', 'asking']);
  const { items } = await server.api.inbox.page.query({});
  expect(items).toMatchObject([{ taskId: race.entrants[1].id, kind: 'question' }]);

  server.clock.jump(MINUTE);
  expect(await race.result()).toMatchObject({ winner: race.entrants[0].id, exhausted: 'wallClockSeconds' });
});

test('a restart that cut off every turn costs those turns, and not the race', async ({ scratch }) => {
  const before = await TestServer.start(scratch);
  const race = await RaceHandle.start(before, scratch, { race: { pick: 'best' } });
  for (const agent of race.agents) await agent.nextTurn();
  await before.close();

  const { dataDir, env } = before;
  race.host = await TestServer.start({ ...scratch, storage: () => ({ dataDir, env }) });
  const turn = await race.play(0, untested);
  expect(turn.text).toContain('cut off when the server stopped');
  await race.play(1, {});
  expect(await race.result()).toMatchObject({ winner: race.entrants[0].id });
  expect(race.host.loggedErrors).toEqual([]);
});

test('an entrant sees no rival, and neither leaves its step nor is delivered', async ({ newRace, server }) => {
  const race = await newRace();
  const [own, rival] = race.entrants;
  const turn = await race.agents[0].nextTurn();
  const act = (action, fields) => turn.tool('task', { action, ...fields });
  expect(JSON.stringify([await act('list'), await act('read', { taskId: race.id })])).not.toContain(rival.id);
  expect(await act('read', { taskId: rival.id })).toMatchObject({ code: 'not_found' });
  expect(await act('create_subtask', { title: 'Help', text: 'Help' })).toMatchObject({ code: 'forbidden' });
  writeFiles(turn.peer.cwd, untested);
  expect(await act('complete')).toMatchObject({ data: { verdict: 'pending' } });
  turn.end();

  expect(await own.settled()).toMatchObject({ step: 'In progress', state: 'in_progress', outcome: 'verified' });
  const refusals = [own.move('Done'), own.do('delete'), server.api.workspace.merge.mutate(own.ref)];
  for (const refusal of refusals.map(refusalOf)) expect(await refusal).toContain('Keep it, and go on in the task');
  expect(await refusalOf(race.send('Hello'))).toContain('This task is a race');
});

test('a race stops, is archived, comes back and is deleted with its task', async ({ newRace }) => {
  const race = await newRace();
  await race.play(0, untested);
  const unfinished = await race.agents[1].nextTurn();
  await race.reaches(['finished', 'working']);
  await race.do('archive');
  expect(existsSync(unfinished.peer.cwd)).toBe(false);
  expect(await race.result()).toMatchObject({ status: 'stopped' });

  await race.do('unarchive');
  expect(await race.result()).toMatchObject({ status: 'ready', entrants: [{ rank: 1 }, { loss: 'stopped' }] });
  await race.pick(0);
  await race.move('Done');
  expect(await race.settled()).toMatchObject({ state: 'completed', outcome: 'verified' });

  await race.do('delete');
  for (const entrant of race.entrants) expect(await refusalOf(entrant.get())).toContain('There is no task');
});

test('a cancelled race comes to rest, and a rung that never started still gets the task with a message', {
  tags: 'slow',
}, async ({ newRace, scratch, server }) => {
  const held = await heldCheck(scratch);
  const race = await newRace({ checks: [held.check], fixAttempts: 1, race: { pick: 'ladder' } });
  await race.play(0, untested);
  await held.next();
  await race.do('cancel');
  await server.services.raceAdvancer.drain();
  await race.entrants[0].do('cancel');

  await race.do('reopen');
  await race.entrants[1].send('Your turn');
  expect((await race.agents[1].nextTurn()).prompt.map(({ text }) => text).join()).toMatch(/Do it.*Your turn/s);
});

test('an entrant that is kept with its plan still open does not end the step', { tags: 'slow' }, async ({
  newRace,
}) => {
  const race = await newRace({ planFirst: true });
  (await race.agents[0].nextTurn()).say('I would change the operator.').end();
  await race.reaches(['asking', 'working']);
  await race.pick(0);
  expect(await race.settled()).toMatchObject({ step: 'In progress', sessions: [{ asking: true }] });
});

test('a check that is added later judges every entrant', { tags: 'slow' }, async ({ newRace }) => {
  const race = await newRace({ checks: [], race: { pick: 'best' } });
  await race.play(0, solutions.broken);
  await race.play(1, untested);
  expect(await race.result()).toMatchObject({ status: 'none_verified' });

  const endedAt = await race.column('endedAt');
  await race.proof('saveTaskCheck', { check: { kind: 'command', argv: [process.execPath, '--test'] } });
  await race.proof('run');
  expect(await race.result()).toMatchObject({ winner: race.entrants[1].id });
  expect(await race.column('endedAt')).toEqual(endedAt);
});

test('a race that cannot be held is refused with the cause, and leaves no task', async ({ server, scratch, agent }) => {
  const repositories = [{ path: scratch.repository(doubling) }];
  const rival = { agentId: agent.id };
  const title = 'Refused';
  const create = (fields) =>
    refusalOf(
      server.api.tasks.create.mutate({
        title,
        prompt: 'Do it',
        ...rival,
        repositories,
        race: { rivals: [rival] },
        ...fields,
      }),
    );
  const plans = { events: { on_enter: [{ type: 'enable_plan_mode' }, { type: 'auto_start_agent' }] } };
  const workflow = (await addWorkflow(server, { Plan: plans, Done: completes })).id;

  expect(await create({ race: { rivals: [] } })).toContain('a race takes 2 to 6 entrants');
  expect(await create({ race: { rivals: Array(6).fill(rival) } })).toContain('a race takes 2 to 6 entrants');
  expect(await create({ race: { rivals: [{ agentId: 'nobody' }] } })).toContain('There is no agent "nobody"');
  expect(await create({ repositories: [] })).toContain('a race needs a repository');
  expect(await create({ workflow })).toContain('the step “Plan” only plans');
  expect((await server.api.tasks.list.query({ search: title })).items).toEqual([]);
});

test('an entrant that is kept while its checks run is shown with its change, as not checked yet', async ({
  newRace,
  scratch,
}) => {
  const held = await heldCheck(scratch);
  const race = await newRace({ checks: [held.check] });
  await race.play(0, untested);
  const run = await held.next();
  await race.reaches(['checking', 'working']);

  const { entrants } = await race.pick(0);
  expect(entrants[0]).toMatchObject({ phase: 'finished', verdict: 'unchecked', change: { files: 1 } });
  run.release();
});
