import { expect } from 'vitest';
import { listSessions, sessionView } from '@/server/sessions/chat';
import { failureOf } from '../support/clients.js';
import { test } from '../support/harness.js';
import { claimOwner, invite } from '../support/team.js';

const shownTurn = async (server, task) => sessionView((await listSessions(server.services.db, task.id))[0]).turn;

test('a Stop for one turn never cancels the next', async ({ newTask, agent, server }) => {
  const task = await newTask();
  await agent.nextTurn();
  const turn = await shownTurn(server, task);
  await task.send('next');
  await task.chat('stop', { turn });
  const next = await agent.nextTurn();
  await task.chat('stop', { turn });
  next.end();
  expect(await task.settled()).toMatchObject({ step: 'Review', execution: 'finished' });
  expect(await task.notices()).toEqual([['stopped', '']]);
});

test('a Stop pressed while the agent started stops the turn that it started for', async ({
  newTask,
  agent,
  server,
}) => {
  const start = agent.hold('session/new');
  const task = await newTask();
  await start.reached;
  const turn = await shownTurn(server, task);
  start.release();
  await agent.nextTurn();
  await task.chat('stop', { turn });
  expect((await task.settled()).execution).toBe('cancelled');
});

test.for([
  ['it is saved', (task, messageId) => task.chat('editQueued', { messageId, text: 'edited' }), 'edited'],
  ['the edit is cancelled', (task, messageId) => task.chat('holdQueued', { messageId, held: false }), 'first'],
  ['it is removed', (task, messageId) => task.chat('removeQueued', { messageId }), 'second'],
  ['someone resumes the chat', (task) => task.chat('resume'), 'first'],
])('the queue waits for a message that is being edited, until %s', async ([, finish, sent], { newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const { messageId } = await task.send('first');
  await task.send('second');
  await task.chat('holdQueued', { messageId, held: true });
  turn.end();
  expect((await task.settled()).step).toBe('In progress');
  expect((await task.transcript()).queue).toMatchObject([{ editor: 'Owner' }, { editor: null }]);
  await finish(task, messageId);
  expect((await agent.nextTurn()).text).toBe(sent);
});

test('only its editor ends an edit, and removing the only message ends the step', async ({
  newTask,
  agent,
  server,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const { messageId } = await task.send('first');
  await task.chat('holdQueued', { messageId, held: true });
  await claimOwner(server);
  const { api } = await invite(server, 'Ben', 'member');
  const hold = (held) => api.chat.holdQueued.mutate({ ...task.ref, messageId, held });
  expect((await failureOf(hold(true))).message).toBe('Owner is editing this message.');
  await hold(false);
  turn.end();
  expect((await task.settled()).step).toBe('In progress');

  await task.chat('removeQueued', { messageId });
  expect([(await task.get()).step, agent.prompts]).toEqual(['Review', ['Do it']]);
});

test('a task’s description is sent in the name of the person who made the task', async ({ reviewed }) => {
  const [request] = (await reviewed.transcript()).messages;
  expect(request.body).toMatchObject({ kind: 'user', author: null, requester: 'Owner' });
});
