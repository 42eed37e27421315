// @module-tag postgres
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { messagePieces, messages } from '@/server/db/schema/sessions';
import { FakeAgent } from '../support/fake-agent.js';
import { TaskHandle, test } from '../support/harness.js';
import { Program } from '../support/program.js';

const CHUNKS = ['First', ' 😀 second', ' "third\\'];
const WHOLE = CHUNKS.join('');

/** Each chunk is in a commit of its own. */
async function sayInPieces(task, turn) {
  let said = '';
  for (const chunk of CHUNKS) {
    turn.say(chunk);
    said += chunk;
    await expect.poll(task.log).toContain(`agent: ${said}`);
  }
}

async function storedReply({ services: { db } }, task) {
  const { sessionId, messages: page } = await task.transcript();
  const [row] = await db.select().from(messages).where(eq(messages.id, page[1].id));
  const pieces = await db.select().from(messagePieces).where(eq(messagePieces.sessionId, sessionId));
  return { text: row.text, pieces: pieces.length };
}

const waysToStop = {
  'the turn ends': ({ turn }) => turn.end(),
  'a tool is called': ({ turn }) => turn.update('tool_call', { toolCallId: 'call', title: 'Look' }),
  'the chat is ended': ({ task }) => task.chat('end'),
  'the agent is killed': ({ turn }) => process.kill(turn.peer.pid, 'SIGKILL'),
};

test.for(Object.keys(waysToStop))(
  'a reply grows without being written again, and its row is whole once %s',
  async (way, { newTask, agent, server }) => {
    const task = await newTask();
    const turn = await agent.nextTurn();
    await sayInPieces(task, turn);
    expect(await storedReply(server, task)).toEqual({ text: 'First', pieces: 2 });
    await waysToStop[way]({ task, turn });
    await expect.poll(() => storedReply(server, task)).toEqual({ text: WHOLE, pieces: 0 });
    expect(server.loggedErrors).toEqual([]);
  },
);

test('a reply that a crash cut off keeps all that was stored of it, and can be found by its end', {
  tags: 'slow',
}, async ({ scratch }) => {
  const agent = await FakeAgent.start(scratch);
  const program = await (await Program.create(scratch)).serve();
  await program.api.agents.save.mutate({ id: 'fake', argv: agent.argv });
  const task = await TaskHandle.create(program, scratch, 'fake');
  await sayInPieces(task, await agent.nextTurn());
  await program.kill();
  await program.serve();
  expect(await task.log()).toEqual(['user: Do it', `agent: ${WHOLE}`, expect.stringContaining('interrupted')]);
  await expect.poll(async () => (await program.api.search.messages.query({ query: 'third' })).items).toHaveLength(1);
});
