import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect } from '@playwright/test';
import { button, composer, send, test, testWithOwnServer, transcript } from './support/fixtures.js';

test.use({ serviceWorkers: 'allow' });

const outbox = (page) => page.getByRole('region', { name: 'Not sent yet' });
const sent = (page) => page.locator('[data-kind=user] p');
const shellIsStored = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
const cacheNames = (page) => page.evaluate(() => caches.keys());

async function goOffline(page) {
  await page.context().setOffline(true);
  await expect(page.getByText('Offline', { exact: true })).toBeVisible();
}

test('a phone that was offline catches up, and its own messages go out once, in order', { tag: '@phone' }, async ({
  page,
  app,
  agent,
  program,
}) => {
  const { id: taskId } = await app.create({ agentId: agent.id });
  const turn = await agent.nextTurn();
  await app.open(`/tasks/${taskId}`);
  turn.say('Before the tunnel.');
  await expect(transcript(page)).toContainText('Before the tunnel.');
  await goOffline(page);

  turn.say(' In the tunnel.');
  turn.end();
  await program.api.tasks.wait.query({ taskId });
  for (const text of ['First', 'A slip', 'Second']) await send(page, text);
  await button(outbox(page).getByRole('listitem').filter({ hasText: 'A slip' }), 'Take back').click();
  await expect(composer(page)).toHaveValue('A slip');
  await expect(outbox(page)).toContainText('2 messages are waiting for the network');
  await expect(transcript(page)).not.toContainText('In the tunnel.');

  await page.context().setOffline(false);
  await expect(page.locator('[data-kind=agent]')).toHaveText(['Before the tunnel. In the tunnel.']);
  await expect(outbox(page)).toBeHidden();
  (await agent.nextTurn()).end();
  (await agent.nextTurn()).end();
  await program.api.tasks.wait.query({ taskId });
  await expect(sent(page)).toHaveText(['Hello', 'First', 'Second']);
  expect(agent.turns).toHaveLength(3);
});

test('opened offline, the app says so, keeps what waits, and recovers by itself in every tab', async ({
  page,
  context,
  app,
  program,
}) => {
  const task = await app.openTask();
  await shellIsStored(page);
  await goOffline(page);
  for (const text of ['One', 'Two']) await send(page, text);
  await page.reload();
  const twin = await context.newPage();
  await twin.goto(page.url());
  for (const tab of [page, twin]) {
    await expect(tab.getByRole('heading', { name: /You are offline|The server cannot be reached/ })).toBeVisible();
    await expect(outbox(tab).getByRole('listitem')).toHaveText(['One', 'Two']);
  }
  await context.setOffline(false);
  for (const tab of [page, twin]) {
    await expect(composer(tab)).toBeVisible();
    await expect(outbox(tab)).toBeHidden();
  }
  await program.api.tasks.wait.query(task);
  await expect(sent(page)).toHaveText(['Hello', 'One', 'Two']);
});

test('a waiting message that the server refuses is kept, with the cause', { tag: ['@phone', '@slow'] }, async ({
  page,
  app,
  program,
}) => {
  const task = await app.openTask();
  await goOffline(page);
  await send(page, 'Too late');
  await program.api.tasks.archive.mutate(task);
  await page.context().setOffline(false);
  await expect(outbox(page)).toContainText(/could not be sent.*Too late.*archived/s);
  await expect(button(outbox(page), 'Try again')).toBeVisible();
  await button(outbox(page), 'Take back').click();
  await expect(outbox(page)).toBeHidden();
  const drafts = () => Object.entries(localStorage).filter(([item]) => item.startsWith('taskproof.draft '));
  expect(String(await page.evaluate(drafts))).toContain('Too late');
});

test('a message that waited for a task which is gone can still be copied', { tag: ['@phone', '@slow'] }, async ({
  page,
  app,
  program,
}) => {
  const task = await app.openTask();
  await goOffline(page);
  await send(page, 'Worth keeping');
  await program.api.tasks.delete.mutate(task);
  await page.context().setOffline(false);
  const kept = page.getByRole('figure', { name: 'Not sent yet' });
  await expect(kept).toContainText('Worth keeping');
  await button(page, 'Discard').click();
  await expect(kept).toBeHidden();
});

test('a draft of release 0.1.0 is taken over, and what is typed survives a closed tab', async ({
  page,
  context,
  program,
  app,
}) => {
  const task = await app.openTask();
  const { sessions } = await program.api.tasks.wait.query(task);
  const state = { [sessions[0].id]: { fields: { text: 'Half a', attachments: [] }, requestKey: 'key' } };
  await page.evaluate((item) => localStorage.setItem('taskproof.drafts', item), JSON.stringify({ state, version: 0 }));
  await page.reload();
  await expect(composer(page)).toHaveValue('Half a');

  const other = await context.newPage();
  await other.goto(page.url());
  await composer(other).fill('Half a thought');
  await other.close();
  await page.reload();
  await expect(composer(page)).toHaveValue('Half a thought');
});

test('a tab that was busy does not undo what was typed in another', { tag: '@slow' }, async ({
  page,
  context,
  app,
}) => {
  await app.openTask();
  const twin = await context.newPage();
  await twin.goto(page.url());
  await expect(composer(twin)).toBeVisible();
  await page.evaluate(() => {
    window.writtenBack = [];
    addEventListener('storage', ({ key, newValue }) => {
      if (key.startsWith('taskproof.draft')) window.writtenBack.push(newValue);
    });
  });
  const held = twin.waitForEvent('dialog');
  const resumed = twin.evaluate(() => alert('Busy'));
  const dialog = await held;
  await composer(page).pressSequentially('Hello');
  await dialog.dismiss();
  await resumed;
  for (const tab of [twin, page]) await expect(composer(tab)).toHaveValue('Hello');
  expect(await page.evaluate(() => window.writtenBack)).toEqual([]);
});

testWithOwnServer(
  'the app can be installed, stores no data, and opens while its server is down',
  { tag: '@phone' },
  async ({ page, app, program }) => {
    await app.openTask();
    await shellIsStored(page);
    const href = (rel) => page.locator(`link[rel=${rel}]`).getAttribute('href');
    const manifest = await (await page.request.get(program.url + (await href('manifest')))).json();
    expect(manifest).toMatchObject({ name: 'Taskproof', display: 'standalone', start_url: '/' });
    const widths = [];
    for (const path of [...manifest.icons.map(({ src }) => src), await href('apple-touch-icon')])
      widths.push((await (await page.request.get(program.url + path)).body()).readUInt32BE(16));
    expect(widths).toEqual([192, 512, 512, 180]);

    await page.reload();
    await expect(composer(page)).toBeVisible();
    const stored = await page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      const read = async (key) => [new URL(key.url).pathname, await (await cache.match(key)).text()];
      const files = await Promise.all((await cache.keys()).map(read));
      return files.map(([path, text]) => ({ path, isChinese: text.includes('还没有变更') }));
    });
    expect(stored.map(({ path }) => path)).toContain('/tasks/_.html');
    expect(
      stored.filter(({ path, isChinese }) => isChinese || !/\.(html|txt|js|css|png|svg|webmanifest)$/.test(path)),
    ).toEqual([]);

    await program.kill();
    await expect(page.getByText('Reconnecting…')).toBeVisible();
    await app.open('/settings/account');
    await expect(page.getByRole('heading', { name: 'The server cannot be reached' })).toBeVisible();
    await expect(page.getByRole('navigation', { name: 'Main' })).toBeVisible();
    await program.serve();
    await expect(page.getByRole('heading', { name: 'This device' })).toBeVisible();
  },
);

test('an upgrade replaces the stored shell', { tag: '@slow' }, async ({ page, program, scratch }) => {
  let upgrade = (script) => script;
  const front = createServer(async (incoming, outgoing) => {
    const url = program.url + incoming.url;
    if (incoming.url.startsWith('/sw.js'))
      return outgoing.setHeader('content-type', 'text/javascript').end(upgrade(await (await fetch(url)).text()));
    request(url, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)))
      .on('error', () => outgoing.destroy())
      .end();
  }).listen(0, '127.0.0.1');
  await once(front, 'listening');
  scratch.cleanups.push(() => front.close().closeAllConnections());

  await page.goto(`http://127.0.0.1:${front.address().port}/sign-in`);
  await page.evaluate(() => navigator.serviceWorker.register('/sw.js?language=en'));
  await shellIsStored(page);
  const [name] = await cacheNames(page);
  upgrade = (script) => script.replaceAll(name.replace('shell-', ''), 'next');
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect.poll(() => cacheNames(page)).toEqual(['shell-next']);
});

test('without a service worker, as over plain HTTP on a LAN, sends still wait', { tag: ['@phone', '@slow'] }, async ({
  page,
  app,
}) => {
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  await app.openTask();
  await goOffline(page);
  await send(page, 'Later');
  await expect(outbox(page)).toContainText('1 message is waiting for the network');
  await page.context().setOffline(false);
  await expect(sent(page)).toHaveText(['Hello', 'Later']);
  expect(await cacheNames(page)).toEqual([]);
});
