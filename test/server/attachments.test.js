import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { attachedPaths, PNG, upload, uploadAll } from '../support/attachments.js';
import { TestServer, test } from '../support/harness.js';

const DAY_MS = 86_400_000;
const download = (server, id) => fetch(`${server.url}/files/${id}`, { headers: server.headers });

test('files from New task wait for the first prompt, are no change, and go with the task', async ({
  server,
  agent,
  newTask,
}) => {
  const files = {
    'notes.txt': 'Use the blue one.',
    'shot.png': PNG,
    'page.png': '<script>alert(1)</script>',
    '../data.bin': Buffer.from([0, 1, 2]),
    'long.log': 'line\n'.repeat(20_000),
  };
  const attachmentIds = await uploadAll(server, files);
  const task = await newTask({ step: 'Backlog', attachmentIds, settings: { model: 'large' } });
  expect((await task.details()).attachments.map(({ name }) => name)).toEqual(Object.keys(files));
  await task.move('In progress');
  const turn = await agent.nextTurn();
  const [{ text: note }, ...rest] = turn.prompt;
  const paths = attachedPaths(note);
  expect(paths.map((path) => readFileSync(path))).toEqual(Object.values(files).map((body) => Buffer.from(body)));
  expect(note).toMatch(/Use the blue one\..*page\.png\.txt.*alert/s);
  expect(rest).toEqual([
    { type: 'text', text: 'Do it' },
    { type: 'image', mimeType: 'image/png', data: PNG.toString('base64'), uri: pathToFileURL(paths[1]).href },
    { type: 'resource_link', name: 'long.log', uri: pathToFileURL(paths[4]).href },
  ]);
  expect(agent.paramsOf('session/set_model')).toMatchObject([{ modelId: 'large' }]);

  expect(await turn.ask('Read', { kind: 'read', locations: [{ path: paths[3] }] })).toMatchObject({
    optionId: 'reject',
  });
  void turn.ask('Read more', { kind: 'read', locations: [{ path: `${paths[3]}/../../../../server.lock` }] });
  await expect.poll(async () => (await task.get()).sessions[0].asking).toBe(true);
  turn.say('Done').end();
  await expect.poll(async () => (await task.get()).step).toBe('Review');
  expect((await task.transcript()).messages[0].body.attachments.map(({ id }) => id)).toEqual(attachmentIds);
  expect(paths.filter((path) => path.startsWith(turn.peer.cwd))).toEqual([]);

  await task.send('Again');
  expect((await agent.nextTurn()).prompt).toEqual([{ type: 'text', text: 'Again' }]);
  await task.do('delete');
  expect([existsSync(paths[0]), (await download(server, attachmentIds[0])).status]).toEqual([false, 404]);
});

test('an agent that takes no images gets one as a file, after a slash command', async ({ server, agent, newTask }) => {
  agent.capabilities.promptCapabilities = {};
  const task = await newTask({ step: 'Backlog', repositories: [] });
  const { id } = await upload(server, 'shot.png', PNG, task.ref);
  await task.chat('newAgent', { agentId: agent.id, text: '/review', attachmentIds: [id], settings: { mode: 'auto' } });
  const { prompt } = await agent.nextTurn();
  expect(prompt).toMatchObject([{ text: '/review' }, { type: 'text' }]);
  expect(readFileSync(attachedPaths(prompt[1].text)[0])).toEqual(PNG);
  expect(agent.paramsOf('session/set_mode')).toMatchObject([{ modeId: 'auto' }]);
});

test('an agent that has lost its memory is told where the earlier files are', async ({ server, agent, newTask }) => {
  agent.capabilities = {};
  const task = await newTask({ repositories: [], attachmentIds: await uploadAll(server, { 'notes.txt': 'Blue' }) });
  const first = await agent.nextTurn();
  first.say('Done').end();
  await task.settled();
  await task.chat('end');
  await first.peer.closed;
  await task.send('Which colour?');
  const [recalled] = attachedPaths((await agent.nextTurn()).prompt[0].text);
  expect(readFileSync(recalled, 'utf8')).toBe('Blue');
});

test('no download can run as a page, and a name stays text', async ({ server }) => {
  const served = async (name, body) => {
    const { headers } = await download(server, (await upload(server, name, body)).id);
    return ['content-type', 'content-disposition', 'x-content-type-options'].map((header) => headers.get(header));
  };
  expect(await served('a.svg', '<svg onload="alert(1)"/>')).toEqual([
    'text/plain; charset=utf-8',
    "inline; filename*=UTF-8''a.svg",
    'nosniff',
  ]);
  expect(await served('a"\r\nb: \u202e好.html', '<html>\0')).toEqual([
    'application/octet-stream',
    "attachment; filename*=UTF-8''a%22__b%3A%20_%E5%A5%BD.html",
    'nosniff',
  ]);
});

test('limits are named, a retry is one file, and a file serves one task', async ({ server, newTask }) => {
  expect((await upload(server, 'a.txt', '')).error.message).toBe('a.txt is empty.');
  expect((await upload(server, 'a.zip', Buffer.alloc(10 * 1024 * 1024 + 1))).error.message).toContain('limit of 10 MB');
  const { id } = await upload(server, 'a.txt', 'A', { requestKey: 'k' });
  expect(await upload(server, 'a.txt', 'A', { requestKey: 'k' })).toMatchObject({ id });
  const waiting = { step: 'Backlog', repositories: [] };
  await expect(newTask({ ...waiting, attachmentIds: Array(9).fill(id) })).rejects.toThrow('limit of 8 files');
  await newTask({ ...waiting, attachmentIds: [id] });
  await expect(newTask({ ...waiting, attachmentIds: [id] })).rejects.toThrow('attach it again');
});

test('an upload that nobody uses is removed after a week', async ({ scratch }) => {
  const server = await TestServer.start(scratch);
  const [used, unused] = await uploadAll(server, { 'a.txt': 'A', 'b.txt': 'B' });
  await server.api.tasks.create.mutate({
    title: 'Later',
    prompt: 'Do it',
    agentId: 'demo',
    step: 'Backlog',
    attachmentIds: [used],
  });
  async function statusesAfter(days) {
    server.clock.jump(days * DAY_MS);
    await server.services.uploadSweeps.drain();
    return [(await download(server, used)).status, (await download(server, unused)).status];
  }
  expect(await statusesAfter(6)).toEqual([200, 200]);
  expect(await statusesAfter(1)).toEqual([200, 404]);
});

test('files are found for a task that is not made yet, as its agent will name them', async ({ server, scratch }) => {
  const shop = scratch.repository({ 'web/cart.js': '', 'api/old-cart.js': '' }, 'shop');
  const docs = scratch.repository({ 'cart.md': '' }, 'docs');
  const find = async (...paths) =>
    (await server.api.project.findFiles.query({ repositories: paths.map((path) => ({ path })), query: 'CART' })).map(
      ({ mention }) => mention,
    );
  expect(await find(shop)).toEqual(['web/cart.js', 'api/old-cart.js']);
  expect(await find(`${shop}/web`)).toEqual(['cart.js']);
  expect(await find(shop, docs)).toEqual(['docs/cart.md', 'shop/web/cart.js', 'shop/api/old-cart.js']);
});
