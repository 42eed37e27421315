import { expect } from '@playwright/test';
import {
  button,
  chooseFromTaskMenu,
  composer,
  owner,
  send,
  showPanel,
  test,
  testWithOwnServer,
  transcript,
} from './support/fixtures.js';

test.use({ serviceWorkers: 'allow' });

testWithOwnServer(
  'the owner link leads to a first task, and later visits need the password',
  async ({ page, program }) => {
    await page.goto(program.url);
    await expect(page.getByText('This server has no owner yet')).toBeVisible();

    await page.goto(program.ownerLink);
    await page.getByLabel('Name').fill(owner.name);
    await page.getByLabel('Email').fill(owner.email);
    await page.getByLabel('Password').fill(owner.password);
    await button(page, 'Create account').click();
    await button(page, 'Run the demo').click();
    await expect(transcript(page)).toBeVisible();
    const taskUrl = page.url();
    const [demo] = (await program.api.tasks.list.query({})).items;
    const { outcome, workspace } = await program.api.tasks.wait.query({ taskId: demo.id });
    expect([outcome, workspace.sandboxed]).toEqual(['verified', process.platform === 'linux']);

    await page.goto(`${program.url}/settings/account`);
    await button(page, 'Sign out').click();
    await expect(page).toHaveURL(/sign-in/);
    await page.goto(program.ownerLink);
    await expect(page.getByText('This link has been used')).toBeVisible();

    await page.goto(taskUrl);
    await page.getByLabel('Email').fill(owner.email);
    await page.getByLabel('Password').fill('not the password');
    await button(page, 'Sign in').click();
    await expect(page.getByText('do not match')).toBeVisible();
    await page.getByLabel('Password').fill(owner.password);
    await button(page, 'Sign in').click();
    await expect(transcript(page)).toBeVisible();
  },
);

testWithOwnServer(
  'a task is followed live on two devices, completed, and resumed after the server is killed',
  { tag: ['@both', '@slow-on-desktop'] },
  async ({ page, other, app, program, isMobile }) => {
    const both = (check) => Promise.all([page, other].map(check));
    await program.api.agents.save.mutate({ id: 'demo', mode: 'ask' });
    await app.open();
    await other.goto(program.url);
    await button(page, 'Run the demo').click();
    await other.getByRole('article').filter({ hasText: 'Needs an answer' }).getByRole('link').click();

    await expect(button(other, 'Allow')).toBeVisible();
    await button(page, 'Allow').click();
    await expect(transcript(other)).toContainText('Taskproof is right');
    await button(other, 'Allow').click();
    await both((device) => expect(transcript(device)).toContainText('The total is now rounded'));
    await expect(button(page, 'Allow')).toBeHidden();
    await showPanel(page, 'Changes');
    await expect(page.getByRole('region', { name: 'sample-shop' })).toContainText('Math.round');
    if (isMobile) await showPanel(page, 'Chat');

    const [{ id: taskId }] = (await program.api.tasks.list.query({})).items;
    const { sessions } = await program.api.tasks.wait.query({ taskId });
    if (isMobile) await chooseFromTaskMenu(page, 'Done');
    else await button(page, 'Done').click();
    await expect.poll(async () => (await program.api.tasks.get.query({ taskId })).state).toBe('completed');
    await composer(page).fill('What did I ask for?');

    await program.kill();
    await expect(page.getByText('Reconnecting…')).toBeVisible();
    await program.serve();
    await both((device) => expect(button(device, 'Resume')).toBeVisible());

    const [resume, newAgent] = await Promise.all(
      ['Resume', 'New agent'].map((name) => button(page, name).boundingBox()),
    );
    if (isMobile) expect([resume.height, newAgent.height, newAgent.x]).toEqual([44, 44, resume.x]);
    else expect([resume.height, newAgent.y]).toEqual([32, resume.y]);

    await button(page, 'Resume').dblclick();
    await both((device) => expect(composer(device)).toBeVisible());
    await expect(composer(page)).toHaveValue('What did I ask for?');
    await button(page, 'Send').click();
    await both((device) => expect(transcript(device)).toContainText(/message 3 of our conversation.*A 10% discount/s));
    expect(await program.api.tasks.wait.query({ taskId })).toMatchObject({
      state: 'completed',
      step: 'Done',
      sessions,
    });
    await showPanel(other, 'Proof');
    await expect(other.getByRole('heading', { name: 'Verified', level: 2 })).toBeVisible();
  },
);

test('a socket dropped mid-stream ends in the same transcript as a fresh load', async ({ page, app, program }) => {
  // Tall enough for the whole transcript: rows out of view are not in the page.
  await page.setViewportSize({ ...page.viewportSize(), height: 2400 });
  const sockets = [];
  await page.routeWebSocket('**/trpc*', (socket) => sockets.push([socket, socket.connectToServer()]));
  const task = await app.openTask();
  await send(page, '/count');
  for (const reached of [' 20 ', ' 110 ']) {
    await expect(transcript(page)).toContainText(reached);
    await Promise.all(sockets.at(-1).map((end) => end.close()));
  }
  await program.api.tasks.wait.query(task);
  const replies = page.locator('[data-kind=agent]');
  await expect(replies.last()).toHaveText(Array.from({ length: 300 }, (_, index) => index + 1).join(' '));
  expect(sockets).toHaveLength(3);

  const followed = await replies.allTextContents();
  expect(followed).toHaveLength(2);
  await page.reload();
  await expect(replies).toHaveText(followed);
});

test('a socket that goes silent is replaced when the page is shown again, or by the heartbeat', {
  tag: ['@phone', '@slow'],
}, async ({ page, app, program }) => {
  const servers = [];
  await page.routeWebSocket('**/trpc*', (socket) => servers.push(socket.connectToServer()));
  const task = await app.openTask();
  for (const [text, notice] of [
    ['Seen on waking', () => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')))],
    ['Seen after a missed heartbeat', () => {}],
  ]) {
    servers.at(-1).onMessage(() => {});
    await program.api.chat.send.mutate({ ...task, text });
    await notice();
    await expect(transcript(page)).toContainText(text, { timeout: 40_000 });
  }
  expect(servers).toHaveLength(3);
});
