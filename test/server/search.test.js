import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { releases, samplePath } from '../releases/support/samples.js';
import { FakeAgent } from '../support/fake-agent.js';
import { TaskHandle, test } from '../support/harness.js';
import { Program } from '../support/program.js';
import { templates } from '../support/quick-start.js';
import { claimOwner, outsider } from '../support/team.js';

const rowsOf = (server, query) => server.services.db.execute(sql.raw(query));
const marked = ({ excerpt }) => excerpt.map(({ text, isMatch }) => (isMatch ? `[${text}]` : text)).join('');

/** One page, once the index is complete. */
async function search({ api }, query, fields) {
  let page;
  do page = await api.search.messages.query({ query, ...fields });
  while (page.isIndexing);
  return page;
}

const excerpts = async (host, query) => (await search(host, query)).items.map(marked);

/** Adds agent messages to the task's chat. `text` and `time` are SQL, in which `n` numbers the message. */
async function addMessages(server, task, count, text, time) {
  const ofTask = `task_id = '${task.id}'`;
  await rowsOf(
    server,
    `with added as (
      insert into messages (id, project_id, session_id, position, text, body, created_at)
      select id || '_' || last_position + n, project_id, id, last_position + n, ${text}, '{"kind":"agent"}', ${time}
      from sessions, generate_series(1, ${count}) n where ${ofTask})
    update sessions set last_position = last_position + ${count} where ${ofTask}`,
  );
}

test('finds what was said in an archived task, in its project only, until it is deleted', { tags: 'postgres' }, async ({
  server,
  agent,
  newTask,
}) => {
  await claimOwner(server);
  const task = await newTask({ title: 'Birds', prompt: 'Count the kestrels in src/a/b.ts' });
  const turn = await agent.nextTurn();
  turn.update('agent_thought_chunk', { content: { type: 'text', text: 'Is it a kestrel?' } });
  turn.update('tool_call', { toolCallId: 'call', title: 'grep kestrel', status: 'completed' });
  turn.say(`${'Padding words. '.repeat(20)}parseKestrel 统计了红隼的数量`).end();
  const [{ id: sessionId, agentName }] = (await task.settled()).sessions;
  await task.do('archive');

  const { items, next } = await search(server, 'KESTREL');
  expect(items.map(marked)).toEqual([
    '…words. Padding words. parse[Kestrel] 统计了红隼的数量',
    'Is it a [kestrel]?',
    'Count the [kestrel]s in src/a/b.ts',
  ]);
  const { messages } = await task.transcript();
  const where = { task: { id: task.id, title: 'Birds', archived: true }, sessionId };
  const { name } = await server.api.project.me.query();
  expect({ items, next }).toMatchObject({
    items: [
      { ...where, kind: 'agent', speaker: agentName, position: 4, createdAt: messages[3].createdAt },
      { ...where, kind: 'thought', speaker: agentName, position: 2 },
      { ...where, kind: 'user', speaker: name, position: 1, messageId: messages[0].id },
    ],
    next: null,
  });
  expect(await excerpts(server, '隼')).toEqual([expect.stringContaining('红[隼]')]);
  expect(await excerpts(server, 'a/b.ts count')).toEqual(['[Count] the kestrels in src/[a/b.ts]']);
  expect(await excerpts(server, 'count 红隼')).toEqual([]);
  expect(await excerpts(await outsider(server, 'Elsewhere'), 'kestrel')).toEqual([]);

  await task.do('delete');
  expect(await excerpts(server, 'kestrel')).toEqual([]);
  expect(await rowsOf(server, `select from search_entries where message_id = '${messages[0].id}'`)).toHaveLength(0);
});

test('finds a form and its answers, and what an edit copied only once', { tags: 'postgres' }, async ({
  server,
  agent,
  newTask,
}) => {
  const task = await newTask({ prompt: 'Ring the puffins' });
  const turn = await agent.nextTurn();
  const asked = turn.peer.request('elicitation/create', {
    sessionId: turn.sessionId,
    mode: 'form',
    message: 'About the puffins',
    requestedSchema: { type: 'object', properties: { place: { type: 'string', title: 'Which island?' } } },
  });
  await expect.poll(() => excerpts(server, 'island')).toEqual(['About the puffins Which [island]?']);
  const { id: messageId } = (await task.transcript()).messages.at(-1);
  await task.chat('answerForm', { messageId, values: { place: 'Skomer' } });
  await asked;
  turn.end();
  await task.settled();
  expect(await excerpts(server, 'skomer')).toEqual(['…the puffins Which island? [Skomer]']);

  await task.send('And the gannets');
  (await agent.nextTurn()).say('Done').end();
  await task.settled();
  const [{ sessionId, position }] = (await search(server, 'gannets')).items;
  await server.api.history.resend.mutate({ ...task.ref, sessionId, position, text: 'And the terns' });
  (await agent.nextTurn()).say('Done').end();
  const { sessions } = await task.settled();
  expect((await search(server, 'ring puffins')).items).toMatchObject([{ sessionId: sessions[1].id }]);
  expect((await search(server, 'gannets')).items).toMatchObject([{ sessionId }]);
});

test('a query is only text, and a bad one says what is wrong', async ({ server, reviewed }) => {
  await addMessages(server, reviewed, 1, `'osprey or 100% <b>sure</b>'`, 'now()');
  expect(await excerpts(server, `'osprey' | !100%:* \\`)).toEqual(['[osprey] or [100]% <b>sure</b>']);
  expect(await excerpts(server, 'osprey OR nothing')).toEqual([]);
  await expect(search(server, '%_')).rejects.toThrow('needs a letter or a digit');
  await expect(search(server, 'a\0b')).rejects.toThrow('NUL');
  await expect(search(server, 'a'.repeat(201))).rejects.toThrow('limit of 200');
  await expect(search(server, 'osprey', { cursor: 'yesterday' })).rejects.toThrow('of an earlier page');
  expect((await search(server, 'osprey', { cursor: '0:9999999999:x' })).items).toEqual([]);
});

test('a message that grows after it was indexed is found by its end, even behind later ones', async ({
  server,
  agent,
  newTask,
}) => {
  const task = await newTask();
  const turn = await agent.nextTurn();
  turn.say('A heron');
  await expect.poll(() => excerpts(server, 'heron')).toEqual(['A [heron]']);
  await addMessages(server, task, 1, `'In between'`, 'now()');
  await search(server, 'heron');
  turn.say(' and an egret').end();
  await task.settled();
  expect(await excerpts(server, 'egret')).toEqual(['A heron and an [egret]']);
});

test('pages hold each match once, newest first, over years and within one moment', { tags: 'postgres' }, async ({
  server,
  reviewed,
}) => {
  await addMessages(server, reviewed, 300, `'wren'`, `now() - interval '40 days'`);
  await addMessages(server, reviewed, 300, `'wren'`, `now() - interval '400 days' + n * interval '20 seconds'`);
  await addMessages(server, reviewed, 300, `'wren'`, `now() - n * n * n * interval '5 seconds'`);
  const expected = await rowsOf(
    server,
    `select id from messages where text = 'wren' order by created_at desc, position desc`,
  );
  const found = [];
  let cursor;
  do {
    const page = await search(server, 'wren', { cursor, limit: 70 });
    found.push(...page.items.map(({ messageId }) => messageId));
    cursor = page.next ?? undefined;
  } while (cursor);
  expect(found).toEqual(expected.map(({ id }) => id));
  // Keys that were left pending would be read by every search.
  const [{ pages }] = await rowsOf(server, `select gin_clean_pending_list('search_entries_keys_index')::int as pages`);
  expect(pages).toBe(0);
});

test('a page ends early among many near misses, and the next goes on', async ({ server, reviewed }) => {
  await addMessages(server, reviewed, 1, `'black swan'`, `now() - interval '1 day'`);
  await addMessages(server, reviewed, 600, `'swan, black'`, 'now()');
  const first = await search(server, '"black swan"');
  expect(first).toMatchObject({ items: [], next: expect.any(String) });
  const second = await search(server, '"black swan"', { cursor: first.next });
  expect([second.items.map(marked), second.next]).toEqual([['[black swan]'], null]);
});

test('a killed server misses no message, and the CLI prints it', { tags: 'slow' }, async ({ scratch }) => {
  const agent = await FakeAgent.start(scratch);
  const program = await (await Program.create(scratch)).serve();
  await program.api.agents.save.mutate({ id: 'fake', argv: agent.argv });
  const task = await TaskHandle.create(program, scratch, 'fake', { title: 'Birds' });
  const turn = await agent.nextTurn();
  turn.say('A plover');
  await expect.poll(() => excerpts(program, 'plover')).toHaveLength(1);
  turn.say(' and a curlew');
  await expect.poll(task.log).toContain('agent: A plover and a curlew');
  await program.kill();
  await program.serve();
  await search(program, 'curlew');
  const { stdout } = await program.run(['search', 'curlew', 'PLOVER']);
  expect(stdout).toMatch(new RegExp(`^Birds  ${task.id}\n.*message 2 of .*\n  A «plover» and a «curlew»$`));
});

test('messages of the first release are found, and again after a backup of them is restored', async ({ scratch }) => {
  async function restored(file) {
    const program = await Program.create(scratch, {}, { template: templates.empty });
    await program.json('restore', file);
    return program.serve();
  }
  const upgraded = await restored(samplePath(releases[0], 'database.backup'));
  const { items } = await search(upgraded, 'discount');
  expect(items).not.toEqual([]);

  const { file } = await upgraded.json('backup', join(scratch.folder(), 'later.backup'));
  expect((await search(await restored(file), 'discount')).items).toEqual(items);
});
