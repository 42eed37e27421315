import { describe, expect } from 'vitest';
import { AFTER_TURN_QUIET_MS, SHORT_QUIET_MS } from '@/server/sessions/after-turn-watch';
import { failureOf } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { IDLE_MS, TaskHandle, test } from '../support/harness.js';
import { writeFiles } from '../support/scratch.js';
import { addWorkflow, by, starts, works } from '../support/workflow.js';

const MARK = 'notice: The agent went on working by itself.';

const shows = (task, text) => expect.poll(async () => (await task.log()).join('\n')).toContain(text);

async function passWithoutEnd(server, task, milliseconds) {
  server.clock.jump(milliseconds);
  await server.services.runtimes.drain();
  expect(await task.states()).toEqual(['running']);
}

test('it is shown as working, guarded against Merge, snapshotted and checked', async ({ reviewed, agent, server }) => {
  const { workspace, repositories } = await reviewed.get();
  await reviewed.proof('saveTaskCheck', { check: { kind: 'file', path: 'late.txt' } });
  await reviewed.settled();
  const steps = await reviewed.steps();

  const [turn] = agent.turns;
  turn.say('The build has ended.').update('tool_call', { toolCallId: 'edit', title: 'Write late.txt', kind: 'edit' });
  // It does not wait for us to look at the files first.
  writeFiles(workspace.paths[0], { 'late.txt': 'late' });
  await shows(reviewed, 'Write late.txt');
  expect(await reviewed.get()).toMatchObject({ execution: 'running', sessions: [{ state: 'running' }] });
  const merge = server.api.workspace.merge.mutate({ ...reviewed.ref, repositoryId: repositories[0].id });
  expect((await failureOf(merge)).message).toContain('is working in this workspace');
  await passWithoutEnd(server, reviewed, IDLE_MS);

  turn.update('tool_call_update', { toolCallId: 'edit', status: 'completed' }).say('Written.');
  await shows(reviewed, 'Written.');
  server.clock.jump(AFTER_TURN_QUIET_MS);
  expect(await reviewed.settled()).toMatchObject({ step: 'Review', proof: { passed: 1, failed: 0 } });
  expect((await reviewed.log()).slice(1, 4)).toEqual(['agent: Did it', MARK, 'agent: The build has ended.']);
  expect(await reviewed.steps()).toEqual(steps);
  expect(await server.api.workspace.snapshots.query(reviewed.ref)).toMatchObject([
    { changed: true },
    { changed: false },
  ]);
});

test('a request is put to a person, and a message waits for the work to end', async ({ reviewed, agent, server }) => {
  const answer = agent.turns[0].ask();
  await expect.poll(async () => (await reviewed.get()).sessions[0]).toMatchObject({ state: 'running', asking: true });
  await reviewed.send('Next');
  await passWithoutEnd(server, reviewed, AFTER_TURN_QUIET_MS);
  await reviewed.chat('answer', { kind: 'allow_once' });
  expect(await answer).toEqual({ outcome: 'selected', optionId: 'reject' });
  expect(agent.prompts).toEqual(['Do it']);

  server.clock.jump(AFTER_TURN_QUIET_MS);
  expect((await agent.nextTurn()).text).toBe('Next');
});

test('Stop ends it, by force if a call stays open', async ({ reviewed, agent, server }) => {
  const [turn] = agent.turns;
  turn.say('Going on');
  await shows(reviewed, 'Going on');
  await reviewed.chat('stop');
  await server.services.runtimes.drain();
  server.clock.jump(SHORT_QUIET_MS);
  await reviewed.settled();
  expect((await reviewed.notices()).at(-1)[0]).toBe('stopped');

  turn.update('tool_call', { toolCallId: 'endless', title: 'Endless' });
  await shows(reviewed, 'Endless');
  await reviewed.chat('stop');
  await server.services.runtimes.drain();
  server.clock.jump(5000);
  await turn.peer.closed;
  expect((await reviewed.notices()).at(-1)[0]).toBe('stop_forced');
});

test('news of the conversation, or of an earlier call, is no work', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  turn.update('tool_call', { toolCallId: 'server', title: 'Serve' }).say('It runs.').end();
  await task.settled();
  turn.say('').update('usage_update', { used: 5, size: 10 });
  turn.update('tool_call_update', { toolCallId: 'server', title: 'Serving' });
  await shows(task, 'Serving');
  expect([await task.states(), await task.notices()]).toEqual([['waiting_for_input'], []]);
});

describe('with a command that Codex leaves running', () => {
  async function startCommand({ server, scratch, agent }, fields) {
    await server.api.agents.save.mutate({ id: 'codex', argv: agent.argv });
    const task = await TaskHandle.create(server, scratch, 'codex', fields);
    scratch.cleanups.push(() => task.do('archive'));
    const turn = await agent.nextTurn();
    turn.update('tool_call', { toolCallId: 'build', title: 'Build', _meta: { terminal_info: {} } });
    return { task, turn };
  }

  test('neither idle release nor a handoff ends its agent', async ({ server, scratch, agent }) => {
    const reviewer = await addFakeAgent(server, scratch);
    const steps = { Work: works, Review: { events: starts, ...by(reviewer.id) } };
    const { id: workflow } = await addWorkflow(server, steps);
    const { task, turn } = await startCommand({ server, scratch, agent }, { workflow });
    turn.say('It builds.').end();
    expect(await task.settled()).toMatchObject({ step: 'Work', pendingMove: { reason: 'background' } });
    server.clock.jump(IDLE_MS);
    await server.services.runtimes.drain();

    turn.update('tool_call_update', { toolCallId: 'build', status: 'completed' });
    await expect.poll(task.states).toEqual(['running']);
    server.clock.jump(SHORT_QUIET_MS);
    await reviewer.nextTurn();
    expect((await task.get()).step).toBe('Review');
  });

  test('a request outlives the turn', async ({ server, scratch, agent }) => {
    const { task, turn } = await startCommand({ server, scratch, agent });
    const answer = turn.ask();
    await expect.poll(async () => (await task.get()).sessions[0].asking).toBe(true);
    turn.say('It builds.').end();
    await expect.poll(task.get).toMatchObject({ step: 'Review', sessions: [{ state: 'running', asking: true }] });
    await task.chat('answer', { kind: 'allow_once' });
    expect((await answer).outcome).toBe('selected');
  });
});
