import { expect } from 'vitest';
import { describeTask } from '@/cli/task-output';
import { apiClient } from '../support/clients.js';
import { RegisteredFolder } from '../support/contracts.js';
import { addFakeAgent, refuse } from '../support/fake-agent.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { shell } from '../support/proof.js';
import { test as base } from '../support/runs.js';
import { inProject } from '../support/team.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const GO_ON = expect.stringContaining('do not repeat finished work');

const hitLimit = (turn, reset = ' Try again in 2 hours.') =>
  turn.fail({ code: -32603, message: `You've hit your usage limit.${reset}` });
const hitEndlessLimit = (turn) => hitLimit(turn, '');
const wholePrompt = ({ prompt }) => prompt.map(({ text }) => text).join('\n');

const waitOf = async (task) => (await task.settled()).sessions.find(({ limitWait }) => limitWait)?.limitWait ?? null;
const choose = (task, choice, fields) => task.host.api.usageLimits[choice].mutate({ ...task.ref, ...fields });
const needsYou = async ({ host, id }) =>
  (await host.api.attention.page.query({})).items.some(({ task_id }) => task_id === id);
const setFallback = (server, { id }, fallback) => server.api.agents.save.mutate({ id, fallbackAgentId: fallback.id });

async function pass(server, milliseconds) {
  server.clock.jump(milliseconds);
  await server.services.limitTimer.drain();
}

const test = base.extend({
  other: async ({ server, scratch }, use) => use(await addFakeAgent(server, scratch)),
  /** Makes a task whose first turn meets the limit. */
  limitedTask: ({ newTask, agent }, use) =>
    use(async (play = hitLimit, fields = {}) => {
      const task = await newTask(fields);
      play(await agent.nextTurn());
      await task.settled();
      return task;
    }),
});

test('a limited chat waits for a person, then continues at the reset, once', async ({ limitedTask, server, agent }) => {
  const task = await limitedTask((turn) => hitLimit(turn.say('Half done')));
  const { resetsAt, ...offer } = await waitOf(task);
  expect(offer).toEqual({ status: 'offered', continuesAt: null, fallback: null });
  expect((new Date(resetsAt) - server.clock.now()) / HOUR).toBeCloseTo(2, 1);
  expect(await needsYou(task)).toBe(true);
  expect(describeTask(await task.settled())).toMatch(/Limit reached, resets at .*It waits for you/);

  await choose(task, 'continueLater');
  expect(await needsYou(task)).toBe(false);
  expect(describeTask(await task.settled())).toMatch(/It goes on by itself at .*execution +queued/s);
  await task.send('Then this');
  await pass(server, HOUR);
  expect(await waitOf(task)).toMatchObject({ status: 'scheduled' });
  await pass(server, HOUR + 2 * MINUTE);
  hitLimit(await agent.nextTurn());
  expect(await waitOf(task)).toMatchObject({ status: 'offered' });
  await pass(server, 3 * HOUR);
  expect(await needsYou(task)).toBe(true);
  expect(await task.queue()).toEqual([GO_ON, 'Then this']);

  await choose(task, 'tryNow');
  (await agent.nextTurn()).say('The rest').end();
  (await agent.nextTurn()).say('That too').end();
  expect(await task.settled()).toMatchObject({ step: 'Review', failure: null });
  expect(agent.prompts).toEqual(['Do it', GO_ON, GO_ON, 'Then this']);
});

test('a message of which nothing came goes again, before a newer one', async ({ reviewed: task, agent }) => {
  await task.send('Rename it');
  hitLimit((await agent.nextTurn()).say("You've hit your usage limit."));
  await task.settled();
  await task.send('And test it');
  (await agent.nextTurn()).say('Renamed').end();
  (await agent.nextTurn()).say('Tested').end();
  expect(await waitOf(task)).toBeNull();
  expect(agent.prompts).toEqual(['Do it', 'Rename it', 'Rename it', 'And test it']);
});

test('with no reset time a person picks a delay, and can take it back', async ({ limitedTask, server, agent }) => {
  const task = await limitedTask(hitEndlessLimit);
  expect(describeTask(await task.get())).toContain('no known reset time');
  await expect(choose(task, 'continueLater')).rejects.toThrow('Choose a delay');
  await expect(choose(task, 'continueLater', { inMinutes: 0 })).rejects.toThrow('inMinutes');
  await choose(task, 'continueLater', { inMinutes: 60 });
  await choose(task, 'cancelContinue');
  await pass(server, 2 * HOUR);
  expect([(await waitOf(task)).status, await needsYou(task)]).toEqual(['offered', true]);

  const { limitWait } = await choose(task, 'continueLater', { inMinutes: 60 });
  await choose(task, 'tryNow');
  hitEndlessLimit(await agent.nextTurn());
  expect(await waitOf(task)).toEqual(limitWait);
  await pass(server, HOUR);
  (await agent.nextTurn()).say('Done').end();
  expect((await task.settled()).step).toBe('Review');
  expect(agent.prompts).toEqual(['Do it', 'Do it', 'Do it']);
});

test('a wait ends with its chat, or with its queue', async ({ limitedTask, newTask, server, agent }) => {
  const ended = await limitedTask();
  await choose(ended, 'continueLater');
  await ended.chat('end');
  const emptied = await newTask();
  await emptied.settled();
  await emptied.chat('removeQueued', { messageId: (await emptied.transcript()).queue[0].id });
  await pass(server, 3 * HOUR);
  expect([await waitOf(ended), await waitOf(emptied), agent.prompts]).toEqual([null, null, ['Do it']]);
  await expect(choose(ended, 'tryNow')).rejects.toThrow('not waiting');
});

test('a task that a person moves on is not continued', async ({ limitedTask, server, agent }) => {
  const task = await limitedTask((turn) => hitLimit(turn.say('Nearly done')));
  await choose(task, 'continueLater');
  await task.move('Review');
  await pass(server, 3 * HOUR);
  expect([await waitOf(task), agent.prompts]).toEqual([null, ['Do it']]);
});

test('what was scheduled or held survives a restart', { tags: 'slow' }, async ({ scratch }) => {
  const before = await TestServer.start(scratch);
  const agent = await addFakeAgent(before, scratch);
  const first = await TaskHandle.create(before, scratch, agent.id);
  hitLimit((await agent.nextTurn()).say('Half done'));
  await first.settled();
  await choose(first, 'continueLater');
  const second = await TaskHandle.create(before, scratch, agent.id, { prompt: 'Second' });
  await second.settled();
  await before.close();

  const { dataDir, env, clock } = before;
  const after = await TestServer.start({ ...scratch, storage: () => ({ dataDir, env }) }, { clock });
  const tasks = [first, second].map(({ id }) => new TaskHandle(after, id));
  expect(await Promise.all(tasks.map(waitOf))).toMatchObject([{ status: 'scheduled' }, { status: 'held' }]);
  for (const task of tasks) expect(await task.get()).toMatchObject({ execution: 'queued', failure: null });
  await pass(after, 3 * HOUR);
  for (const _ of tasks) (await agent.nextTurn()).say('Done').end();
  await pass(after, 3 * HOUR);
  for (const task of tasks) expect((await task.settled()).step).toBe('Review');
  expect(agent.prompts.toSorted()).toEqual([GO_ON, 'Do it', 'Second']);
  expect(after.loggedErrors).toEqual([]);
});

test.for(['tryNow', 'switchAgent'])(
  'of the timer and two taps on %s, only one goes on',
  async (choice, { limitedTask, server, agent, other }) => {
    const task = await limitedTask();
    const { sessionId } = await choose(task, 'continueLater');
    // Whichever agent is prompted, its turn is the other's next one.
    Object.assign(agent, { turns: other.turns, events: other.events });
    const tap = () => choose(task, choice, { sessionId, agentId: other.id });
    const [first, second] = await Promise.allSettled([tap(), tap(), pass(server, 3 * HOUR)]);
    expect([first.reason?.message, second.reason?.message]).toContainEqual(expect.stringContaining('not waiting'));
    (await other.nextTurn()).say('Done').end();
    expect((await task.settled()).step).toBe('Review');
    expect([other.prompts, await task.queue()]).toEqual([['Do it'], []]);
  },
);

test('another agent gets the story, the queue and the workflow', async ({ newTask, server, agent, other }) => {
  const task = await newTask({ prompt: 'Build the shop', checks: [shell('test -e shop', { name: 'Shop exists' })] });
  const turn = await agent.nextTurn();
  await task.send('Paint it too');
  hitLimit(turn.say('The walls stand'));
  const [{ id: sessionId }] = (await task.settled()).sessions;
  await expect(choose(task, 'switchAgent', { agentId: agent.id })).rejects.toThrow('Pick another');
  await expect(choose(task, 'switchAgent', { agentId: 'nobody' })).rejects.toThrow('no agent "nobody"');
  await server.api.agents.save.mutate({ id: other.id, enabled: false });
  await expect(choose(task, 'switchAgent', { agentId: other.id })).rejects.toThrow('disabled');
  await server.api.agents.save.mutate({ id: other.id, enabled: true });

  const request = { agentId: other.id, requestKey: 'one-tap' };
  expect(await choose(task, 'switchAgent', request)).toEqual(await choose(task, 'switchAgent', request));
  const takeover = await other.nextTurn();
  expect(wholePrompt(takeover)).toMatch(
    /<goal>\nBuild the shop\n.*agent: The walls stand.*Shop exists \(.*test -e shop.*\): (failed|has not run)/s,
  );
  takeover.say('The roof is on').end();
  const next = await other.nextTurn();
  expect([takeover.text, wholePrompt(next)]).toEqual([GO_ON, 'Paint it too']);
  next.say('Painted').end();
  expect(await task.settled()).toMatchObject({
    step: 'Review',
    sessions: [
      { state: 'completed', primary: false, limitWait: null },
      { agentId: other.id, primary: true },
    ],
  });
  expect((await task.notices({ sessionId })).at(-1)).toEqual(['limit_handed_over', other.id]);
});

test('the agent that replaces a side chat does not drive the task', { tags: 'slow' }, async ({
  reviewed: task,
  server,
  scratch,
  other,
}) => {
  await task.chat('newAgent', { agentId: other.id, text: 'Explain it' });
  hitLimit(await other.nextTurn());
  await task.settled();
  const third = await addFakeAgent(server, scratch);
  await choose(task, 'switchAgent', { agentId: third.id });
  (await third.nextTurn()).say('It adds').end();
  expect((await task.settled()).sessions.map(({ primary }) => primary)).toEqual([true, false, false]);
  expect(third.prompts).toEqual(['Explain it']);
});

test('another agent sees the request’s image, and only plans if that was asked', { tags: 'slow' }, async ({
  reviewed: task,
  server,
  agent,
  other,
}) => {
  const png = Buffer.from('89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489', 'hex');
  const upload = { method: 'POST', headers: server.headers, body: png };
  const { id } = await (await fetch(`${server.url}/files?taskId=${task.id}&name=sketch.png`, upload)).json();
  await task.send('Make it look like this', { attachmentIds: [id], planFirst: true });
  hitLimit((await agent.nextTurn()).say('First, the colours'));
  await task.settled();
  await choose(task, 'switchAgent', { agentId: other.id });
  expect((await other.nextTurn()).prompt).toContainEqual(expect.objectContaining({ data: png.toString('base64') }));
  expect(other.paramsOf('session/set_mode').at(-1).modeId).toBe('plan');
});

test('other tasks on the account wait, until a turn on it succeeds', async ({
  limitedTask,
  newTask,
  server,
  agent,
  other,
}) => {
  const early = await newTask({ prompt: 'Early' });
  const earlyTurn = await agent.nextTurn();
  const first = await limitedTask();
  await server.api.agents.save.mutate({ id: `${agent.id}-large`, argv: agent.argv, model: 'large' });
  const held = [await newTask({ prompt: 'A' }), await newTask({ prompt: 'B', agentId: `${agent.id}-large` })];
  // It had its last answer before the limit, so it says nothing about that.
  earlyTurn.say('Done').end();
  await early.settled();
  await pass(server, MINUTE);
  for (const task of held) {
    expect(await waitOf(task)).toMatchObject({ status: 'held', resetsAt: (await waitOf(first)).resetsAt });
    expect(await task.get()).toMatchObject({ execution: 'queued', failure: null });
    expect([await task.queue(), await task.notices()]).toEqual([[expect.any(String)], []]);
  }
  await newTask({ agentId: other.id });
  (await other.nextTurn()).say('Another account').end();
  expect(agent.prompts).toEqual(['Early', 'Do it']);

  await choose(held[0], 'tryNow');
  (await agent.nextTurn()).say('Done').end();
  (await agent.nextTurn()).say('Done').end();
  for (const task of held) expect((await task.settled()).step).toBe('Review');
  expect(agent.prompts.slice(2)).toEqual(['A', 'B']);
  await server.services.limitTimer.drain();
  const { status, resetsAt } = await waitOf(first);
  expect([status, new Date(resetsAt) <= server.clock.now()]).toEqual(['offered', true]);
});

test('a limit holds up no other project', async ({ limitedTask, server, scratch, agent }) => {
  await limitedTask();
  const { id } = await server.api.project.create.mutate({ name: 'Elsewhere' });
  const api = apiClient(server.url, { ...server.headers, ...inProject(id) });
  await api.agents.save.mutate({ id: agent.id, argv: agent.argv });
  const task = await TaskHandle.create({ api }, scratch, agent.id);
  (await agent.nextTurn()).say('Done').end();
  expect((await task.settled()).step).toBe('Review');
});

test('with no reset time, one waiting task tries at a time', { tags: 'slow' }, async ({
  limitedTask,
  newTask,
  server,
  agent,
}) => {
  await limitedTask(hitEndlessLimit);
  const held = [await newTask({ prompt: 'A' }), await newTask({ prompt: 'B' })];
  for (const task of held) await task.settled();
  await pass(server, 16 * MINUTE);
  hitEndlessLimit(await agent.nextTurn());
  for (const task of held) expect([(await waitOf(task)).status, await needsYou(task)]).toEqual(['held', false]);

  await pass(server, 20 * MINUTE);
  for (const _ of held) (await agent.nextTurn()).say('Done').end();
  for (const task of held) expect((await task.settled()).step).toBe('Review');
  expect(agent.prompts).toEqual(['Do it', 'A', 'A', 'B']);
});

test('a reset time that proved wrong is not tried minute after minute', async ({
  limitedTask,
  newTask,
  server,
  agent,
}) => {
  const hitBriefly = (turn) => hitLimit(turn, ' Try again in 5 minutes.');
  await limitedTask(hitBriefly);
  const held = await newTask();
  await held.settled();
  await pass(server, 7 * MINUTE);
  hitBriefly(await agent.nextTurn());
  expect((new Date((await waitOf(held)).continuesAt) - server.clock.now()) / MINUTE).toBeCloseTo(15, 0);
});

test('a fallback takes over without asking, and two that name each other stop', async ({
  newTask,
  server,
  agent,
  other,
}) => {
  await setFallback(server, agent, other);
  await setFallback(server, other, agent);
  const first = await newTask();
  hitLimit((await agent.nextTurn()).say('Half done'));
  const takeover = await other.nextTurn();
  expect(wholePrompt(takeover)).toContain('agent: Half done');
  expect(await needsYou(first)).toBe(false);

  const second = await newTask({ prompt: 'Second' });
  (await other.nextTurn()).say('Done').end();
  expect((await second.settled()).step).toBe('Review');
  hitLimit(takeover);
  expect(await waitOf(first)).toMatchObject({ status: 'offered', fallback: { name: agent.id, problem: 'limited' } });
  expect([agent.prompts, other.prompts]).toEqual([['Do it'], [GO_ON, 'Second']]);
});

test('a fallback that cannot work is named, and passed over', { tags: 'slow' }, async ({
  limitedTask,
  server,
  scratch,
  agent,
  other,
}) => {
  await expect(setFallback(server, agent, agent)).rejects.toThrow('its own fallback');
  await expect(setFallback(server, agent, { id: 'nobody' })).rejects.toThrow('no agent "nobody"');
  await setFallback(server, agent, other);
  await server.api.agents.save.mutate({ id: other.id, enabled: false });
  const task = await limitedTask();
  expect(describeTask(await task.get())).toContain(`The fallback, ${other.id}, is disabled.`);
  async function failAgain() {
    await choose(task, 'tryNow');
    hitLimit(await agent.nextTurn());
  }

  await server.api.agents.save.mutate({ id: other.id, enabled: true });
  other.handlers['session/new'] = refuse(-32000, 'Authentication required');
  await server.api.agents.check.mutate({ id: other.id });
  await failAgain();
  expect((await waitOf(task)).fallback.problem).toBe('signed_out');
  await server.api.agents.remove.mutate({ id: other.id });
  await failAgain();
  expect((await waitOf(task)).fallback).toEqual({ name: other.id, problem: 'deleted' });

  const last = await addFakeAgent(server, scratch);
  await server.api.agents.save.mutate({ id: other.id, argv: ['no-such-program'], fallbackAgentId: last.id });
  await failAgain();
  expect((await last.nextTurn()).text).toBe('Do it');
});

test('a contract and a run keep their agent, and are not held', async ({
  server,
  scratch,
  schedule,
  newTask,
  agent,
  other,
}) => {
  await setFallback(server, agent, other);
  const site = await RegisteredFolder.register(server, scratch.repository());
  const attempt = await site.launch(await site.plan(agent.id));
  hitLimit(await agent.nextTurn());
  expect((await site.ended(attempt)).ending).not.toBe('succeeded');
  const task = new TaskHandle(server, attempt.taskId);
  expect([(await task.settled()).sessions, await task.queue()]).toMatchObject([[{ limitWait: null }], []]);

  const scheduled = await schedule({ only: [] }, { maxNodeTurns: 1 });
  hitLimit(await agent.nextTurn());
  await scheduled.reaches('failed');
  expect(other.prompts).toEqual([]);
  // What they learned of the account still spares an ordinary task the failure.
  await newTask();
  expect((await other.nextTurn()).text).toBe('Do it');
});

test('a profile that only plans is followed by a fallback that only plans', async ({
  newTask,
  server,
  agent,
  other,
}) => {
  await server.api.agents.save.mutate({ id: agent.id, mode: 'plan', fallbackAgentId: other.id });
  await newTask();
  hitLimit(await agent.nextTurn());
  await other.nextTurn();
  expect(other.paramsOf('session/set_mode').at(-1).modeId).toBe('plan');
});

test('the story goes with a slash command too', async ({ reviewed: task, server, agent, other }) => {
  await setFallback(server, agent, other);
  await task.send('/fix 12');
  hitLimit(await agent.nextTurn());
  expect(wholePrompt(await other.nextTurn())).toMatch(/^\/fix 12\n.*<goal>\nDo it/s);
});

test('removing the message that waits for a limit ends the step', async ({ newTask, limitedTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  await task.send('One more thing');
  await limitedTask();
  turn.say('Done').end();
  expect(await waitOf(task)).toMatchObject({ status: 'held' });
  await task.chat('removeQueued', { messageId: (await task.transcript()).queue[0].id });
  expect((await task.settled()).step).toBe('Review');
});
