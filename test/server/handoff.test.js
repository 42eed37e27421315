import { expect } from 'vitest';
import { workflowTemplates } from '@/domain/workflow-templates';
import { addFakeAgent } from '../support/fake-agent.js';
import { test } from '../support/harness.js';
import { addWorkflow, by, completes, moveTo, on, starts, works } from '../support/workflow.js';

const it = test.extend({
  reviewer: async ({ server, scratch }, use) => use(await addFakeAgent(server, scratch)),

  /** Built by one agent, reviewed by another, and now waiting for a person. */
  async handedOver({ server, newTask, agent, reviewer }, use) {
    const { id } = await addWorkflow(server, {
      Build: { ...works, ...by(agent.id) },
      Review: { ...works, ...by(reviewer.id.toUpperCase(), { model: 'large' }), prompt: 'Review it' },
      Decide: { events: on('on_turn_start', moveTo('Build')) },
      Done: completes,
    });
    const task = await newTask({ workflow: id });
    (await agent.nextTurn()).say('Built it').end();
    (await reviewer.nextTurn()).say('One fault').end();
    const [builder, second] = (await task.settled()).sessions.map((session) => ({ sessionId: session.id }));
    await use({ task, builder, second });
  },
});

it('hands over to the step’s agent in the same workspace, and retires the first', async ({
  handedOver,
  agent,
  reviewer,
}) => {
  expect(await handedOver.task.get()).toMatchObject({
    step: 'Decide',
    sessions: [
      { agentId: agent.id, state: 'completed', primary: false },
      { agentId: reviewer.id, state: 'waiting_for_input', primary: true },
    ],
  });
  const [review] = reviewer.turns;
  expect(review.prompt.map(({ text }) => text)).toEqual([expect.stringContaining('Built it'), 'Review it']);
  expect(review.peer.cwd).toBe(agent.turns[0].peer.cwd);
  expect(reviewer.paramsOf('session/set_model')).toMatchObject([{ modelId: 'large' }]);
  await agent.processes[0].closed;
});

it('takes a message back to the retired builder, with its memory and the review', async ({
  handedOver,
  agent,
  reviewer,
}) => {
  const { task } = handedOver;
  await task.send('Fix that fault');
  const turn = await agent.nextTurn();
  expect(turn.sessionId).toBe(agent.turns[0].sessionId);
  expect(turn.prompt.map(({ text }) => text)).toEqual([expect.stringContaining('One fault'), 'Fix that fault']);
  expect(await task.get()).toMatchObject({ step: 'Build', sessions: [{ primary: true }, { state: 'completed' }] });
  expect(reviewer.prompts).toEqual(['Review it']);
});

it('resumes a retired session as a follow-up that moves nothing and is not reused', { tags: 'slow' }, async ({
  handedOver,
  agent,
}) => {
  const { task, builder } = handedOver;
  await task.send('Why did you do that?', builder);
  const turn = await agent.nextTurn();
  expect((await turn.tool('step_complete', { summary: 'Because' })).code).toBe('precondition');
  turn.end();
  expect(await task.settled()).toMatchObject({
    step: 'Decide',
    sessions: [{ primary: false, followUp: true }, { primary: true }],
  });

  await task.move('Build');
  expect((await agent.nextTurn()).sessionId).not.toBe(turn.sessionId);
  expect((await task.get()).sessions).toMatchObject([{ followUp: true }, { state: 'completed' }, { primary: true }]);
});

it('clears the mark when a person hands the workflow to the follow-up', { tags: 'slow' }, async ({ handedOver }) => {
  const { task, builder } = handedOver;
  await task.chat('resume', builder);
  await task.chat('takeOver', builder);
  expect(await task.settled()).toMatchObject({
    step: 'Decide',
    sessions: [{ primary: true, followUp: false, state: 'waiting_for_input' }, { state: 'completed' }],
  });
});

it('carries queued messages along when a person’s move hands over mid-turn', async ({
  server,
  newTask,
  agent,
  reviewer,
}) => {
  const { id } = await addWorkflow(server, {
    Build: works,
    Review: { events: starts, prompt: 'Review', ...by(reviewer.id) },
  });
  const task = await newTask({ workflow: id });
  await agent.nextTurn();
  await task.send('Mind the tests');
  await task.move('Review');
  (await reviewer.nextTurn()).end();
  await reviewer.nextTurn();
  expect([agent.prompts, reviewer.prompts]).toEqual([['Do it'], ['Mind the tests', 'Review']]);
});

it('uses the task’s agent for a profile that matches none, and says so', async ({ server, newTask, agent }) => {
  const { id } = await addWorkflow(server, { Build: works }, by('Nobody', { model: 'theirs' }));
  const task = await newTask({ workflow: id });
  await agent.nextTurn();
  expect(await task.notices()).toEqual([['profile_unmatched', 'Nobody']]);
  expect(agent.paramsOf('session/set_model')).toEqual([]);
});

it('gets a second opinion from the one agent that a project has', async ({ server, newTask, agent }) => {
  const { id } = await server.api.workflows.create.mutate(workflowTemplates.secondOpinion);
  const task = await newTask({ workflow: id });
  (await agent.nextTurn()).end();
  (await agent.nextTurn()).end();
  expect((await task.settled()).step).toBe('Review');
  await task.send('Fix it');
  await agent.nextTurn();
  const [built, reviewed, fixed] = agent.turns.map(({ sessionId }) => sessionId);
  expect([reviewed === built, fixed === built]).toEqual([false, true]);
});
