import { expect } from '@playwright/test';
import { startDiallingTask } from './support/dialling-task.js';
import { button, showPanel, test } from './support/fixtures.js';

test.skip(process.platform !== 'linux', 'The sandbox needs Linux');

const theSwitch = (page) => page.getByRole('checkbox', { name: 'Run tasks in a sandbox' });

test('the first invitation switches the sandbox on, and Settings tells what is still outside it', async ({
  page,
  app,
  program,
  scratch,
}) => {
  const dialog = page.getByRole('dialog');
  await app.openTask({ title: 'Made before' });
  await app.open('/settings/team');
  await button(page, 'Invite someone').click();
  await expect(theSwitch(dialog)).toBeChecked();
  await expect(dialog).toContainText('1 existing task stays outside it');
  await button(page, 'Create link').click();
  await expect(page.getByText('Send this link')).toBeVisible();

  await page.getByRole('link', { name: 'Sandbox' }).click();
  await expect(theSwitch(page)).toBeChecked();
  await page.getByRole('checkbox', { name: 'Let agents work without asking' }).click();
  await button(page, 'Add host').click();
  await dialog.getByLabel('Host').fill('not a host');
  await button(page, 'Allow host').click();
  await expect(dialog.getByRole('alert')).toContainText('not a host is not HOST or HOST:PORT');
  await dialog.getByLabel('Host').fill('http://LOCALHOST:5432/shop');
  await button(page, 'Allow host').click();
  await button(page, 'Remove localhost:5432').click();
  await expect(page.getByText('No host is allowed yet')).toBeVisible();

  const { destination } = await startDiallingTask(program, scratch, 'Fetch the prices');
  await button(page.getByRole('listitem', { name: destination }), 'Allow…').click();
  await expect(dialog).toContainText('on the server’s own machine or network');
  await button(page, 'Allow anyway').click();
  await expect(page.getByRole('region', { name: 'Allowed hosts' })).toContainText(destination);
  expect((await program.api.sandbox.status.query()).settings).toMatchObject({ isOn: true, worksWithoutAsking: true });

  await expect(page.getByText('1 task still runs with the server’s rights')).toBeVisible();
  await page.getByRole('region', { name: 'Sandbox', exact: true }).getByRole('link', { name: 'Made before' }).click();
  await showPanel(page, 'Details');
  await expect(page.getByText('Not sandboxed')).toBeVisible();
});

test('a host that a check asks for is allowed from Needs you', { tag: '@phone' }, async ({
  page,
  app,
  program,
  scratch,
}) => {
  await program.api.sandbox.save.mutate({ isOn: true });
  await app.open('/settings/sandbox');
  await page.getByLabel('Other hosts').selectOption('Ask for each new host');
  await expect.poll(async () => (await program.api.sandbox.status.query()).settings.network).toBe('ask');
  const { taskId, destination } = await startDiallingTask(program, scratch, 'Fetch the prices');

  const needsYou = page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Needs you' });
  await expect(needsYou).toContainText('1');
  await needsYou.click();
  const request = page.getByRole('listitem', { name: destination });
  await expect(request).toContainText('Fetch the prices');
  await button(request, 'Allow…').click();
  await button(page, 'Allow anyway').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  expect((await program.api.tasks.wait.query({ taskId })).proof).toMatchObject({ passed: 1, failed: 0 });

  await app.open(`/tasks/${taskId}`);
  await showPanel(page, 'Details');
  await expect(page.getByText('Sandboxed', { exact: true })).toBeVisible();
});
