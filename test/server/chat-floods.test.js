import { count, eq, sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { messages } from '@/server/db/schema/sessions';
import { test } from '../support/harness.js';

async function readPages(task) {
  const pages = [(await task.transcript({ limit: limits.largestPage })).messages];
  while (pages[0][0].position > 1) {
    pages.unshift((await task.transcript({ limit: limits.largestPage, before: pages[0][0].position })).messages);
  }
  return pages;
}

test('a flood of tool calls is stored whole and in order, in bounded transactions', { tags: 'slow' }, async ({
  newTask,
  agent,
  server,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const titles = Array.from({ length: 3 * limits.openToolCalls }, (_, index) => `Call ${index}`);
  for (const title of titles) turn.update('tool_call', { toolCallId: title, title });
  turn.end();
  const { sessions } = await task.settled();

  const calls = (await readPages(task)).flat().slice(1);
  expect(calls.map(({ text, body }) => [text, body.status])).toEqual(titles.map((title) => [title, 'unfinished']));
  // A row's xmin names the transaction that last wrote it.
  const transactions = await server.services.db
    .select({ rows: count() })
    .from(messages)
    .where(eq(messages.sessionId, sessions[0].id))
    .groupBy(sql`xmin::text`);
  expect(Math.max(...transactions.map(({ rows }) => rows))).toBeLessThanOrEqual(limits.openToolCalls + 10);
});

test('an agent that floods text is made to wait, and its transcript is paged by size', async ({ newTask, agent }) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  const piece = 'x'.repeat(limits.messageCharacters);
  for (let sent = 0; sent < 40; sent++) turn.say(piece);
  // Once its last byte has left the agent, no more can be unstored than the pipes and a few groups hold.
  await new Promise((flushed) => turn.peer.socket.write('\n', flushed));
  expect((await task.transcript({ limit: 1 })).messages[0].position).toBeGreaterThan(25);
  turn.end();
  await task.settled();

  const pages = await readPages(task);
  expect(pages.flat().filter(({ text }) => text === piece)).toHaveLength(40);
  for (const page of pages) expect(JSON.stringify(page).length).toBeLessThanOrEqual(limits.transcriptPageBytes);
});

test('permission requests beyond the limit are declined', async ({ newTask, agent }) => {
  await newTask();
  const turn = await agent.nextTurn();
  for (let open = 0; open < limits.openPermissions; open++) void turn.ask(`Request ${open}`);
  expect(await turn.ask('One too many')).toEqual({ outcome: 'cancelled' });
});
