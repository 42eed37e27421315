import { expect } from '@playwright/test';
import { button, chooseFromTaskMenu, showPanel, test } from './support/fixtures.js';

test('a command is registered; its attempt is planned, approved on another device, launched, cancelled and retried', {
  tag: '@phone',
}, async ({ page, app, program, other }) => {
  const dialog = page.getByRole('dialog');
  await app.open('/settings');
  await button(page, 'Register folder').click();
  await dialog.getByLabel('Id', { exact: true }).fill('shop');
  await dialog.getByLabel('Folder', { exact: true }).fill('/no/such/folder');
  await button(dialog, 'Save').click();
  await expect(dialog).toContainText('is not the full path of a directory');
  await dialog.getByLabel('Folder', { exact: true }).fill(app.repository);
  await button(dialog, 'Save').click();
  await expect(button(page, 'Edit shop')).toBeVisible();
  await button(page, 'Register command').click();
  await dialog.getByLabel('Id', { exact: true }).fill('echo');
  await dialog.getByLabel('Name', { exact: true }).fill('Echo');
  await dialog.getByLabel('Command', { exact: true }).fill('cat; exec sleep 600');
  await button(dialog, 'Save').click();
  await expect(page.getByRole('region', { name: 'Commands for attempts' })).toContainText('cat; exec sleep 600');

  const { id } = await app.create({ step: 'Backlog' });
  await other.goto(`${program.url}/needs-you`);
  await app.open(`/tasks/${id}`);
  await showPanel(page, 'Proof');
  await expect(page.getByRole('region', { name: 'Checks' })).toBeVisible();
  await expect(page.getByText(/contract|attempt/i)).toHaveCount(0);
  await showPanel(page, 'Details');

  await chooseFromTaskMenu(page, 'Run under a contract…');
  await dialog.getByLabel('Objective').fill('Say <b>this</b>');
  await dialog.getByLabel('Agent').selectOption('echo');
  await dialog.getByLabel('Permissions').selectOption('workspace_write');
  await dialog.getByLabel('Minutes').fill('5');
  await button(dialog, 'Plan').click();
  const first = page.getByRole('listitem', { name: 'Attempt 1' });
  await button(first, 'Request approval').click();

  const approvals = other.getByRole('list', { name: 'Approvals' });
  await expect(approvals).toContainText('Say <b>this</b>');
  await button(approvals, 'Approve').click();
  await expect(approvals).toBeHidden();

  await expect(first).toContainText('Approved by Owner');
  await button(first, 'Launch').click();
  await expect(first.locator('pre')).toHaveText('Say <b>this</b>');
  await expect(first).toContainText('of 5m');
  await button(first, 'Cancel attempt').click();
  await expect(first).toContainText('Cancelled');
  await first.getByText('What it froze').click();
  await expect(first).toContainText('Echo, revision 1');

  await button(first, 'Retry').click();
  await expect(page.getByRole('listitem', { name: 'Attempt 2' })).toContainText('Needs approval');
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
});
