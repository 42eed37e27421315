import { expect } from '@playwright/test';
import { holdNextCheck } from '../test/support/restore-barrier.js';
import { accountOf, PASSWORD } from '../test/support/team.js';
import { button, composer, owner, send, showPanel, testWithOwnServer as test, transcript } from './support/fixtures.js';
import { startProxy } from './support/proxy.js';

const shownLink = (page) => page.getByRole('figure', { name: 'Link', exact: true }).locator('pre').innerText();
const dialog = (page) => page.getByRole('dialog');

async function fillAccount(page, { name, email, password }) {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
}

/** The owner makes a link in Settings, and the guest joins by it. */
async function bringIn(page, guest, name, role) {
  await page.goto(new URL('/settings/team', page.url()).href);
  await button(page, 'Invite someone').click();
  await dialog(page).getByLabel('Role').selectOption(role);
  await button(page, 'Create link').click();
  const link = await shownLink(page);
  await guest.goto(link);
  await expect(guest.getByText(`Owner invited you as a ${role}.`)).toBeVisible();
  await fillAccount(guest, { ...accountOf('guest'), name });
  await button(guest, 'Create account and join').click();
  await expect(guest.getByRole('navigation', { name: 'Main' })).toBeVisible();
  await expect(page.getByRole('listitem', { name })).toContainText('guest@example.com');
  return link;
}

test('an invited viewer watches a restoration live, gets no files or terminal, and is cut off when removed', async ({
  page,
  guest,
  app,
  program,
}) => {
  const { id: taskId, workspace } = await program.api.tasks.wait.query({ taskId: (await app.create()).id });
  await program.api.tasks.move.mutate({ taskId, step: 'Done' });
  await program.kill();
  await program.serve();
  await app.open();
  const link = await bringIn(page, guest, 'Vera', 'viewer');

  const frames = [];
  const sockets = [];
  guest.on('websocket', (socket) => sockets.push(socket.on('framereceived', ({ payload }) => frames.push(payload))));
  await guest.goto(`${program.url}/tasks/${taskId}`);
  await expect(transcript(guest)).toContainText('Hello');
  await expect(button(guest, 'Resume')).toHaveCount(0);
  await showPanel(guest, 'Files');
  await expect(guest.getByText('Files are for members')).toBeVisible();
  expect((await program.api.tasks.get.query({ taskId })).workspace.status).toBe('idle');

  const held = holdNextCheck(workspace.paths[0]);
  const restored = program.api.workspace.restore.mutate({ taskId });
  const release = await held;
  await expect(guest.getByText('Restoring the workspace', { exact: true })).toBeVisible();
  await showPanel(guest, 'Details');
  await expect(guest.getByText('Restoring the workspace · Owner').filter({ visible: true })).toBeVisible();
  await showPanel(guest, 'Files');
  await release();
  await restored;
  await expect(guest.getByText('The workspace is ready')).toBeVisible();
  await showPanel(guest, 'Terminal');
  await expect(guest.getByText('Files are for members')).toBeVisible();
  await expect(guest.getByRole('region', { name: 'Terminal' })).toHaveCount(0);
  expect(frames.join()).not.toContain('README.md');

  await button(page, 'Remove Vera').click();
  await button(dialog(page), 'Remove').click();
  await expect(guest.getByText('You are no longer in this project')).toBeVisible();
  await expect.poll(() => sockets.every((socket) => socket.isClosed())).toBe(true);
  await program.api.tasks.edit.mutate({ taskId, title: 'After the removal' });
  await guest.goto(link);
  await expect(guest.getByText('This invitation has already been used')).toBeVisible();
  expect(frames.join()).not.toContain('After the removal');
});

test('teammates see each other view and type, and who did what; names and titles stay text', async ({
  page,
  guest,
  app,
  program,
}) => {
  const name = '<img src=x onerror=alert(1)>';
  await app.open();
  await bringIn(page, guest, name, 'member');
  const { taskId } = await app.openTask({ title: '<script>alert(2)</script>' });
  await guest.goto(`${program.url}/tasks/${taskId}`);
  await expect(page.getByRole('img', { name: `${name} is viewing` })).toBeVisible();
  await composer(guest).fill('One more thing');
  await expect(page.getByText(`${name} is typing…`)).toBeVisible();
  await send(guest, 'One more thing');
  await expect(page.getByText(`${name} is typing…`)).toBeHidden();
  await expect(transcript(page)).toContainText(name);

  await showPanel(page, 'Details');
  await page.getByLabel('Assignee').selectOption({ label: name });
  const trail = page.getByRole('region', { name: 'Activity' });
  await expect(trail).toContainText(`Owner assigned it to ${name}`);
  await expect(trail).toContainText(`${name} wroteOne more thing`);

  await app.create({ title: 'The owner’s own', step: 'Backlog' });
  await app.open();
  const filters = button(page, 'Filters');
  await expect(page.getByRole('searchbox')).toBeVisible();
  if (await filters.count()) await filters.click();
  await page.getByLabel('Filter by assignee').selectOption({ label: name });
  const card = page.getByRole('main').getByRole('link', { name: /alert\(2\)/ });
  await expect(card.getByRole('img', { name: `Assigned to ${name}` })).toBeVisible();
  await expect(card.getByRole('img', { name: `${name} is viewing` })).toBeVisible();
  await expect(page.getByRole('main').getByText('The owner’s own')).toHaveCount(0);

  await program.api.team.setRole.mutate({ person: 'guest@example.com', role: 'viewer' });
  await expect(composer(guest)).toHaveCount(0);
  await guest.close();
  await page.getByLabel('Filter by assignee').selectOption('');
  await expect(card).toBeVisible();
  await expect(card.getByRole('img', { name: /is viewing/ })).toHaveCount(0);
});

test('one who is removed while offline hears of it, and leaves nothing to the next on that browser', {
  tag: '@phone',
}, async ({ page, guest, app, program }) => {
  await app.open();
  await bringIn(page, guest, 'Gus', 'member');
  const { taskId } = await app.openTask();
  const address = `${program.url}/tasks/${taskId}`;
  await guest.goto(address);
  await expect(composer(guest)).toBeVisible();
  await guest.context().setOffline(true);
  await expect(guest.getByText('Offline', { exact: true })).toBeVisible();
  await send(guest, 'Waiting');
  await composer(guest).fill('Private');
  await program.api.team.remove.mutate({ person: 'guest@example.com' });
  await guest.context().setOffline(false);
  await expect(guest.getByText('You are no longer in this project')).toBeVisible();

  await guest.goto(`${program.url}/sign-in?next=/tasks/${taskId}`);
  await guest.getByLabel('Email').fill(accountOf('Owner').email);
  await guest.getByLabel('Password').fill(PASSWORD);
  await button(guest, 'Sign in').click();
  await expect(composer(guest)).toHaveValue('');
  await expect(guest.getByText('Waiting', { exact: true })).toHaveCount(0);
});

test('two tabs stay in two projects, and a task’s link opens its own', async ({ page, app, program }) => {
  const { taskId } = await app.openTask({ title: 'In the first' });
  const second = await page.context().newPage();
  await second.goto(`${program.url}/settings/team`);
  await button(second, 'New project').click();
  await dialog(second).getByLabel('Name').fill('Website');
  await button(second, 'Create project').click();
  await expect(button(second, 'Run the demo')).toBeVisible();
  const website = await program.json('--project', 'Website', 'sandbox', 'status');
  expect(website.settings.isOn).toBe(process.platform === 'linux');

  await send(page, 'Still here');
  await expect(transcript(page)).toContainText('Still here');
  await second.goto(`${program.url}/settings/team`);
  await button(second, 'Rename').click();
  await expect(dialog(second).getByLabel('Name')).toHaveValue('Website');
  await dialog(second).getByLabel('Name').fill('Site');
  await button(dialog(second), 'Rename').click();
  await expect(second.getByRole('region', { name: 'Projects' })).toContainText('SiteOpen now');
  await second.goto(`${program.url}/tasks/${taskId}`);
  await expect(transcript(second)).toContainText('Still here');
});

test('behind a proxy, under another name and over plain HTTP: set-up, pairing, a live chat, a terminal and revoking', async ({
  page,
  guest: phone,
  program,
  scratch,
}) => {
  const publicUrl = await startProxy(scratch, () => program.url);
  await program.kill('SIGTERM');
  await program.serve('--public-url', publicUrl);
  await page.goto(program.ownerLink);
  expect(await page.evaluate(() => [location.origin, isSecureContext])).toEqual([publicUrl, false]);
  await fillAccount(page, owner);
  await button(page, 'Create account').click();
  await expect(button(page, 'Run the demo')).toBeVisible();

  await page.goto(`${publicUrl}/settings/account`);
  await expect(page.getByText('Browsers allow them over HTTPS only')).toBeVisible();
  await button(page, 'Pair a phone').click();
  await expect(page.getByRole('img', { name: 'QR code of the link' })).toBeVisible();
  await button(page, 'Copy: Link').click();
  await expect(page.getByText('Copied')).toBeVisible();
  await phone.goto(await shownLink(page));
  await button(phone, 'Sign in here').click();
  await expect(button(phone, 'Run the demo')).toBeVisible();

  const repositories = [{ path: scratch.repository() }];
  const { id } = await program.api.tasks.create.mutate({
    title: 'Far away',
    prompt: 'Hello',
    agentId: 'demo',
    repositories,
  });
  await program.api.tasks.wait.query({ taskId: id });
  await phone.goto(`${publicUrl}/tasks/${id}`);
  await send(phone, 'Through the proxy');
  await expect(transcript(phone)).toContainText('Through the proxy');
  await showPanel(phone, 'Terminal');
  const terminal = phone.getByRole('region', { name: 'Terminal' });
  await terminal.click();
  await phone.keyboard.type(`printf '<b>%s</b>' $((6 * 7))\n`);
  await expect(terminal).toContainText('<b>42</b>');

  await page
    .getByRole('region', { name: 'Devices' })
    .getByRole('button', { name: /^Sign out / })
    .click();
  await button(dialog(page), 'Sign out').click();
  await expect(phone.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test('a name and a password can be changed, and a lost password recovered', async ({ page, guest, app, program }) => {
  await app.open('/settings/account');
  await button(page, 'Change name').click();
  await dialog(page).getByLabel('Name').fill('Ada');
  await button(page, 'Save').click();
  await expect(page.getByRole('region', { name: 'Account' })).toContainText('Ada');
  await button(page, 'Change password').click();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel('New password').fill('soon forgotten');
  await button(page, 'Save').click();
  await expect(page.getByText('Password changed')).toBeVisible();

  await guest.goto((await program.json('recover')).url);
  await guest.getByLabel('Password').fill('a password to keep');
  await button(guest, 'Save and sign in').click();
  await expect(button(guest, 'Run the demo')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
});

test('someone with an account joins a second project by signing in', { tag: '@slow' }, async ({
  page,
  guest,
  app,
  program,
}) => {
  await app.open();
  await bringIn(page, guest, 'Mina', 'member');
  await program.json('project', 'create', 'Website');
  await guest.context().clearCookies();
  await guest.goto((await program.json('--project', 'Website', 'team', 'invite')).url);
  await button(guest, 'I already have an account here').click();
  await guest.getByLabel('Email').fill('guest@example.com');
  await guest.getByLabel('Password').fill(PASSWORD);
  await button(guest, 'Sign in and join').click();
  await expect(guest.getByRole('navigation', { name: 'Main' })).toBeVisible();

  await guest.goto(`${program.url}/settings/team`);
  const projects = guest.getByRole('region', { name: 'Projects' });
  await expect(projects).toContainText('WebsiteOpen now');
  await button(guest, 'Leave the project').click();
  await button(dialog(guest), 'Leave').click();
  await button(guest, 'Open your other project').click();
  await guest.goto(`${program.url}/settings/team`);
  await expect(projects).toContainText('DefaultOpen now');
});
