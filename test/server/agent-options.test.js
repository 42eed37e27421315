import { expect } from 'vitest';
import { listSessions } from '@/server/sessions/chat';
import { IDLE_MS, test } from '../support/harness.js';
import { offerOptions } from '../support/offering-agent.js';

const profileOf = async (server, { id }) => (await server.api.agents.list.query()).find((agent) => agent.id === id);

async function shown(task) {
  const [{ controls }] = await listSessions(task.host.services.log.db, task.id);
  return Object.fromEntries(controls.options.map(({ id, current }) => [id, current]));
}

async function endTurn(task, turn) {
  turn.say('Did it').end();
  await task.settled();
}

/** Ends the idle process, and returns the first turn of the next one. */
async function restart(task, agent) {
  task.host.clock.jump(IDLE_MS);
  await agent.processes.at(-1).closed;
  await task.send('Go on');
  return agent.nextTurn();
}

test('a chat’s choices overrule its profile’s, and are set again after a start', async ({ server, agent, newTask }) => {
  offerOptions(agent);
  await server.api.agents.save.mutate({ id: agent.id, options: { effort: 'high', fast: true } });
  const task = await newTask();
  const first = await agent.nextTurn();
  expect(first.peer.settings).toMatchObject({ effort: 'high', fast: true });
  await endTurn(task, first);

  await task.chat('setOption', { optionId: 'fast', value: false });
  await task.chat('configure', { setting: 'model', value: 'large' });
  expect(agent.paramsOf('session/set_config_option').at(-2)).toMatchObject({ type: 'boolean', value: false });
  expect(await shown(task)).toEqual({ effort: 'high', fast: false, heat: '0.7' });
  const next = await restart(task, agent);
  expect(next.peer.settings).toEqual({ mode: 'ask', model: 'large', effort: 'high', fast: false });
  expect(await task.notices()).toEqual([]);
});

test('a choice that is not offered, or is refused, changes nothing', async ({ server, agent, newTask }) => {
  offerOptions(agent);
  await server.api.agents.save.mutate({ id: agent.id, options: { effort: 'max', gone: true } });
  const task = await newTask();
  await endTurn(task, await agent.nextTurn());
  expect((await task.notices()).sort()).toEqual([
    ['setting_refused', 'effort "max": Not on your plan'],
    ['setting_refused', 'gone "true": It does not offer that option.'],
  ]);

  const set = (optionId, value) => task.chat('setOption', { optionId, value });
  await expect(set('effort', 'max')).rejects.toThrow('Not on your plan');
  await expect(set('effort', true)).rejects.toThrow('It offers: low, high, max.');
  await expect(set('fast', 'yes')).rejects.toThrow('It offers: true, false.');
  await expect(set('heat', '1')).rejects.toThrow('cannot set');
  await expect(set('colour', 'red')).rejects.toThrow('It offers: effort, fast, heat.');
  expect(await shown(task)).toEqual({ effort: 'low', fast: false, heat: '0.7' });
});

test('options follow the model, and what the agent changes itself', async ({ agent, newTask }) => {
  const { changeByItself } = offerOptions(agent);
  const task = await newTask();
  const turn = await agent.nextTurn();
  await task.chat('setOption', { optionId: 'fast', value: true });
  await task.chat('setOption', { optionId: 'effort', value: 'high' });
  changeByItself(turn, { fast: false });
  await endTurn(task, turn);
  expect(await shown(task)).toEqual({ effort: 'high', fast: false, heat: '0.7' });

  await task.chat('configure', { setting: 'model', value: 'tiny' });
  expect(await shown(task)).toEqual({ fast: false, heat: '0.7' });
  expect((await restart(task, agent)).peer.settings).toMatchObject({ model: 'tiny', fast: false });
  expect(await task.notices()).toEqual([]);
});

test.for(['a check', 'a chat'])(
  'a profile learns what its agent offers from %s',
  async (how, { server, agent, newTask }) => {
    offerOptions(agent);
    await server.api.agents.save.mutate({ id: agent.id, model: 'tiny', options: { fast: true } });
    expect((await profileOf(server, agent)).controls).toBeNull();
    await (how === 'a check' ? server.api.agents.check.mutate({ id: agent.id }) : newTask());
    await expect
      .poll(() => profileOf(server, agent))
      .toMatchObject({
        revision: 2,
        controls: {
          mode: { current: 'ask' },
          model: { current: 'small' },
          options: [
            { id: 'fast', type: 'boolean', current: false },
            { id: 'heat', type: 'unknown' },
          ],
          commands: [{ name: 'review' }],
        },
      });
  },
);

test('notices keep their severity, and stay out of the reply', async ({ agent, newTask }) => {
  const open = agent.handlers['session/new'];
  agent.handlers['session/new'] = (params, peer) => {
    const opened = open(params, peer);
    peer.update(opened.sessionId, 'notice', { severity: 'warning', title: 'Old config' });
    return opened;
  };
  const task = await newTask();
  const turn = (await agent.nextTurn()).say('Before');
  turn.update('notice', { severity: 'error', title: 'Hook failed', description: 'Exit 2' });
  turn.update('notice', { severity: '_odd', title: 'Hello' });
  await endTurn(task, turn);
  expect(agent.paramsOf('initialize')[0].clientCapabilities.session.notices).toEqual({});
  expect(await task.notices()).toEqual([
    ['agent_warning', 'Old config'],
    ['agent_error', 'Hook failed\nExit 2'],
    ['agent_remark', 'Hello'],
  ]);
  expect((await task.log()).filter((line) => line.startsWith('agent'))).toEqual(['agent: Before', 'agent: Did it']);
  expect((await task.get()).step).toBe('Review');
});
