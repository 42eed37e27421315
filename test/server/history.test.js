import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eq } from 'drizzle-orm';
import { expect } from 'vitest';
import { snapshots } from '@/server/db/schema/workspaces';
import { failureOf } from '../support/clients.js';
import { RegisteredFolder } from '../support/contracts.js';
import { FakeAgent, refuse } from '../support/fake-agent.js';
import { TaskHandle } from '../support/harness.js';
import { edit, fork, positionOf } from '../support/history.js';
import { contentOf, test, workspaceOf } from '../support/kept-workspace.js';
import { Program } from '../support/program.js';
import { shell } from '../support/proof.js';
import { commitAll, git, writeFiles } from '../support/scratch.js';
import { addWorkflow, completes, starts } from '../support/workflow.js';

/** Plays the agent's next turn, in which it writes these files. */
async function play(task, agent, reply, files = {}) {
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, files);
  turn.say(reply).end();
  await task.settled();
  return { cwd: turn.peer.cwd, told: turn.prompt.map(({ text }) => text).join('\n'), turn };
}

async function talk(task, agent, text, files) {
  await task.send(text);
  return play(task, agent, `Did ${text}`, files);
}

test('an edit takes the chat and the files back, and keeps what it replaced', async ({ kept, agent, server }) => {
  const { task, path } = kept;
  await talk(task, agent, 'one', { 'a.txt': 'one\n' });
  await talk(task, agent, 'two', { 'a.txt': 'two\n', 'two.txt': '' });
  commitAll(path);
  writeFiles(path, { 'b.txt': 'by hand\n' });
  const before = await task.log();
  const [{ id: sessionId }] = (await task.get()).sessions;
  const message = { ...task.ref, sessionId, position: await positionOf(task, 'two') };
  expect(await server.api.history.previewResend.query(message)).toEqual({
    missingFiles: null,
    paths: ['a.txt', 'b.txt', 'two.txt'],
    changedFiles: 3,
    hasLaterCommits: true,
  });

  const resend = (requestKey) => server.api.history.resend.mutate({ ...message, text: 'three', requestKey });
  const [first, second] = await Promise.all([resend('k'), resend('k')]);
  expect(second).toEqual(first);
  expect(await failureOf(resend('other'))).toMatchObject({ code: 'conflict' });
  expect((await failureOf(task.send('late', { sessionId }))).message).toContain('An edit has replaced this chat');
  const { told } = await play(task, agent, 'Did three');
  expect([told.includes('Did one'), told.includes('two')]).toEqual([true, false]);
  expect([contentOf(path, 'a.txt'), contentOf(path, 'b.txt'), existsSync(join(path, 'two.txt'))]).toEqual([
    'one\n',
    'b\n',
    false,
  ]);
  expect((await task.log()).filter((line) => !line.startsWith('notice'))).toEqual([
    ...before.slice(0, -2),
    'user: three',
    'agent: Did three',
  ]);
  expect((await task.log({ sessionId })).slice(0, -1)).toEqual(before);

  const { step, sessions } = await task.get();
  expect({ step, sessions }).toMatchObject({
    step: 'Review',
    sessions: [{ state: 'completed', primary: false, replacedBy: { sessionId: first.sessionId } }, { primary: true }],
  });
  await kept.do('rewind', { snapshotId: sessions[0].replacedBy.snapshotId });
  expect([contentOf(path, 'a.txt'), contentOf(path, 'b.txt')]).toEqual(['two\n', 'by hand\n']);

  // A copied message still finds the snapshot of the chat in which it ran.
  await edit(task, 'one', 'four');
  expect((await play(task, agent, 'Did four')).told).not.toMatch(/Did (one|three)/);
  expect(contentOf(path, 'a.txt')).toBe('a\n');
});

test('the verdict follows the files, and a completed task stays completed', { tags: 'slow' }, async ({
  newTask,
  agent,
}) => {
  const task = await newTask({ checks: [shell('test -f done.txt')] });
  await play(task, agent, 'Started', { 'start.txt': '' });
  await talk(task, agent, 'finish', { 'done.txt': '' });
  await task.move('Done');
  expect(await task.settled()).toMatchObject({ state: 'completed', verdict: 'verified' });

  await edit(task, 'finish', 'wait');
  await play(task, agent, 'Waiting');
  await expect.poll(async () => (await task.get()).verdict).not.toBe('verified');
  expect(await task.get()).toMatchObject({ state: 'completed', step: 'Done' });
  expect((await task.log()).at(-1)).toBe('agent: Waiting');
});

test('an edit waits for agents at work, and changes nothing if the files cannot go back', async ({ kept, agent }) => {
  const { task, path } = kept;
  await talk(task, agent, 'remove', { '.gitignore': 'b.txt\n' });
  await task.send('busy');
  const own = await agent.nextTurn();
  for (const keepFiles of [false, true])
    expect(await failureOf(edit(task, 'remove', 'x', { keepFiles }))).toMatchObject({ code: 'conflict' });
  own.end();
  await task.settled();

  git(path, 'rm', '--cached', 'b.txt');
  expect((await failureOf(edit(task, 'remove', 'x'))).message).toMatch(/ignored files.*b\.txt/s);
  expect(await task.states()).toEqual(['waiting_for_input']);

  await task.chat('newAgent', { agentId: agent.id, text: 'beside' });
  await agent.nextTurn();
  expect((await failureOf(edit(task, 'remove', 'x'))).message).toContain('is working in this workspace');
  await edit(task, 'remove', 'x', { keepFiles: true });
  expect((await agent.nextTurn()).prompt.map(({ text }) => text).join()).toContain('may hold changes');
  expect(contentOf(path, '.gitignore')).toBe('b.txt\n');
});

test('without a snapshot or a repository, the files are left only when asked', { tags: 'slow' }, async ({
  kept,
  newTask,
  agent,
  server,
}) => {
  await server.services.db.delete(snapshots).where(eq(snapshots.workspaceId, (await kept.state()).id));
  expect((await failureOf(edit(kept.task, 'Do it', 'x'))).message).toContain('No snapshot');
  expect((await failureOf(fork(kept.task, 'x'))).message).toContain('No snapshot');
  writeFiles(kept.path, { 'a.txt': 'now\n' });
  const forked = await fork(kept.task, 'x', { keepFiles: true });
  expect(contentOf((await play(forked, agent, 'Forked')).cwd, 'a.txt')).toBe('now\n');

  const plain = await newTask({ repositories: [] });
  await play(plain, agent, 'Wrote', { 'note.txt': 'kept' });
  expect((await failureOf(edit(plain, 'Wrote', 'x'))).code).toBe('validation');
  expect((await failureOf(edit(plain, 'Do it', 'x'))).message).toContain('no repository');
  await edit(plain, 'Do it', 'Do another', { keepFiles: true });
  const { cwd, told } = await play(plain, agent, 'Done');
  expect([contentOf(cwd, 'note.txt'), told.includes('earlier-conversation')]).toEqual(['kept', false]);
});

test('a crash while the files go back is made good before the agent starts', { tags: 'slow' }, async ({ scratch }) => {
  const agent = await FakeAgent.start(scratch);
  const program = await (await Program.create(scratch)).serve();
  await program.api.agents.save.mutate({ id: 'fake', argv: agent.argv });
  const first = scratch.repository({ 'a.txt': 'a\n', '.gitattributes': 'a.txt filter=held\n' }, 'first');
  const second = scratch.repository({ 'b.txt': 'b\n' }, 'second');
  const task = await TaskHandle.create(program, scratch, 'fake', { repositories: [{ path: first }, { path: second }] });
  const { cwd } = await play(task, agent, 'Did it', { 'first/a.txt': 'A\n', 'second/b.txt': 'B\n' });

  // git stops in the middle of writing the first repository's file.
  const gate = scratch.folder();
  writeFiles(gate, { closed: '' });
  git(
    first,
    'config',
    'filter.held.smudge',
    `touch ${gate}/reached; while [ -e ${gate}/closed ]; do sleep 0.02; done; cat`,
  );
  const lost = program.json('chat', 'edit', task.id, 'Do another').catch(() => {});
  await expect.poll(() => existsSync(join(gate, 'reached'))).toBe(true);
  await program.kill();
  rmSync(join(gate, 'closed'));
  await lost;
  expect(contentOf(cwd, 'second/b.txt')).toBe('B\n');

  await program.serve();
  const turn = await agent.nextTurn();
  expect(turn.text).toBe('Do another');
  expect([contentOf(cwd, 'first/a.txt'), contentOf(cwd, 'second/b.txt')]).toEqual(['a\n', 'b\n']);
  expect(await task.states()).toEqual(['completed', 'running']);

  expect(await failureOf(fork(task, 'Too soon', { position: await positionOf(task, 'Do another') }))).toMatchObject({
    code: 'conflict',
  });
  writeFiles(cwd, { 'second/b.txt': 'later\n' });
  turn.end();
  await task.settled();
  const { workspace } = await program.json('chat', 'fork', task.id, 'Or else', '--message', '1');
  const { peer } = await agent.nextTurn();
  expect([peer.cwd.includes(workspace.id), contentOf(peer.cwd, 'second/b.txt')]).toEqual([true, 'b\n']);
});

test('a fork has the history, files, commits and checks of that point, and outlives its original', async ({
  newTask,
  agent,
  server,
}) => {
  const task = await newTask({ checks: [shell('test -f one.txt', { name: 'has one' })] });
  const turn = await agent.nextTurn();
  const path = turn.peer.cwd;
  writeFiles(path, { 'one.txt': '' });
  commitAll(path);
  writeFiles(path, { 'loose.txt': '' });
  turn.update('agent_message_chunk', { content: { type: 'image', mimeType: 'image/png', data: btoa('pixels') } });
  turn.say('Did one').end();
  await task.settled();
  await talk(task, agent, 'two', { 'two.txt': '' });
  const original = await task.log();

  const fields = { position: await positionOf(task, 'Did one'), requestKey: 'k' };
  const forked = await fork(task, 'sideways', fields);
  expect((await fork(task, 'sideways', fields)).id).toBe(forked.id);
  const { cwd, told } = await play(forked, agent, 'Did sideways');
  expect([told.includes('Did one'), told.includes('Did two'), cwd === path]).toEqual([true, false, false]);
  expect((await forked.notices()).map(([code]) => code)).toEqual(['forked', 'history_rebuilt']);
  expect(await (await workspaceOf(forked)).changed()).toEqual(['loose.txt', 'one.txt']);
  expect(git(cwd, 'status', '--short')).toBe('?? loose.txt');
  expect(git(cwd, 'branch', '--show-current')).not.toBe(git(path, 'branch', '--show-current'));
  expect(await forked.get()).toMatchObject({ title: 'Fork of A task', step: 'Review', verdict: 'verified' });
  expect([await task.log(), existsSync(join(path, 'two.txt'))]).toEqual([original, true]);

  await edit(forked, 'Do it', 'Start over');
  await play(forked, agent, 'Started over');
  expect([existsSync(join(cwd, 'one.txt')), existsSync(join(path, 'one.txt'))]).toEqual([false, true]);

  await task.do('delete');
  const [{ id: sessionId }] = (await forked.get()).sessions;
  const [image] = /\/files\/\w+/.exec((await forked.log({ sessionId })).join());
  expect(await (await fetch(server.url + image, { headers: server.headers })).text()).toBe('pixels');
});

test('a whole conversation is forked by its agent, unless it refuses or has gone on', async ({
  newTask,
  agent,
  server,
}) => {
  await server.api.agents.save.mutate({ id: 'forking', kind: 'claude', argv: agent.argv });
  const original = await newTask({ agentId: 'forking' });
  await play(original, agent, 'Did it');
  agent.capabilities.sessionCapabilities.fork = {};
  agent.handlers['session/fork'] = () => ({ sessionId: 'the-fork' });
  const native = await fork(original, 'one');
  const { turn, cwd, told } = await play(native, agent, 'Did one');
  expect(agent.paramsOf('session/fork')).toMatchObject([{ sessionId: agent.turns[0].sessionId, cwd }]);
  expect([turn.sessionId, told.includes('Did it')]).toEqual(['the-fork', false]);
  expect((await native.notices()).map(([code]) => code)).not.toContain('history_rebuilt');

  const forking = agent.hold('session/fork');
  const overtaken = await fork(original, 'two');
  await forking.reached;
  await talk(original, agent, 'more');
  forking.release();
  const rebuilt = await play(overtaken, agent, 'Did two');
  expect([rebuilt.turn.sessionId === 'the-fork', rebuilt.told.includes('Did it')]).toEqual([false, true]);

  agent.handlers['session/fork'] = refuse(-32002, 'No such session');
  const refused = await fork(original, 'three');
  expect((await play(refused, agent, 'Did three')).told).toContain('Did more');
  expect(await refused.notices()).toContainEqual(['history_rebuilt', 'No such session']);
});

test('a fork waits for room in its step, and then sends only its own message', async ({ newTask, agent, server }) => {
  const workflow = await addWorkflow(server, { Work: { events: starts, wipLimit: 1 }, Done: completes });
  const task = await newTask({ workflow: workflow.id, repositories: [] });
  await play(task, agent, 'Did it');
  const forked = await fork(task, 'Next', { keepFiles: true });
  expect(await forked.get()).toMatchObject({ step: 'Work', awaitsSlot: true, sessions: [{ state: 'created' }] });
  await task.do('archive');
  expect((await play(forked, agent, 'Did next')).turn.text).toBe('Next');
  expect(agent.prompts).toEqual(['Do it', 'Next']);
});

test('a contract’s chat cannot be edited or forked out of its terms', async ({ server, scratch, agent }) => {
  const folder = await RegisteredFolder.register(server, scratch.repository());
  const attempt = await folder.launch(await folder.plan(agent.id));
  (await agent.nextTurn()).say('All well').end();
  await folder.ended(attempt);
  const input = { taskId: attempt.taskId, position: 1, text: 'Write', keepFiles: true };
  for (const command of ['resend', 'fork'])
    expect((await failureOf(server.api.history[command].mutate(input))).message).toContain('contract');
});

test('a path in a reply finds its file, within the workspace and without an agent', async ({ cold, agent, server }) => {
  const { task, path } = cold;
  writeFiles(path, { 'src/deep/only.ts': '', 'src/same.ts': '', 'test/same.ts': '' });
  const locate = (written) => server.api.history.locateFile.query({ ...task.ref, path: written });
  for (const written of ['./src/deep/only.ts', join(path, 'src/deep/only.ts'), 'deep/only.ts', 'only.ts'])
    expect(await locate(written)).toEqual({ repositoryId: cold.address.repositoryId, path: 'src/deep/only.ts' });
  expect((await failureOf(locate('same.ts'))).message).toMatch(/src\/same\.ts\ntest\/same\.ts/);
  for (const written of ['nly.ts', 'src', '.git', '../a.txt', join(cold.repository, 'a.txt')])
    expect((await failureOf(locate(written))).code, written).toBe('not_found');
  expect([await task.states(), agent.processes.length]).toEqual([['completed'], 1]);
});

test('a fork keeps its warning through an edit, and its subagents’ calls stay nested', async ({
  server,
  scratch,
  agent,
}) => {
  await server.api.agents.save.mutate({ id: 'claude', argv: agent.argv });
  const task = await TaskHandle.create(server, scratch, 'claude');
  const turn = await agent.nextTurn();
  turn.update('tool_call', { toolCallId: 'outer', title: 'Delegate' });
  turn.update('tool_call', { toolCallId: 'inner', title: 'Read', _meta: { claudeCode: { parentToolUseId: 'outer' } } });
  turn.say('Done').end();
  await task.settled();

  const forked = await fork(task, '/api/users fails');
  const warning = 'Work only in your current working directory';
  expect((await play(forked, agent, 'Mended')).told).toContain(warning);
  const [outer, inner] = (await forked.transcript()).messages.filter(({ body }) => body.kind === 'tool');
  expect(inner.body.parentId).toBe(outer.id);

  await talk(forked, agent, 'more');
  await edit(forked, 'more', 'less');
  expect((await play(forked, agent, 'Did less')).told).toContain(warning);
  await edit(forked, '/api/users fails', 'other');
  expect((await play(forked, agent, 'Did other')).told).toContain(warning);
});
