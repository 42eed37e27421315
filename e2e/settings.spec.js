import { expect } from '@playwright/test';
import { join } from 'shlex';
import { Puppet } from '../test/support/puppet.js';
import { button, test, transcript } from './support/fixtures.js';

test('an agent is added, found missing, corrected and checked, and its failed chat restarts', async ({
  page,
  app,
  scratch,
}) => {
  const agent = await Puppet.start(scratch);
  const row = page.getByRole('listitem', { name: 'mine' });
  const choose = async (item) => {
    await button(row, 'Actions for mine').click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await app.open('/settings');
  await button(page, 'Add agent').click();
  await page.getByLabel('Id', { exact: true }).fill('mine');
  await page.getByLabel('Command', { exact: true }).fill('"no such program');
  await button(page, 'Save agent').click();
  await expect(page.getByText('quote that is not closed')).toBeVisible();
  await page.getByLabel('Command', { exact: true }).fill('"no such program" --acp');
  await button(page, 'Save agent').click();
  await expect(row).toContainText('The program no such program was not found');

  const { taskId } = await app.openTask({ agentId: 'mine' });
  await expect(transcript(page)).toContainText('The agent could not start');

  await app.open('/settings');
  await choose('Edit…');
  await page.getByLabel('Command', { exact: true }).fill(join(agent.argv));
  await button(page, 'Save agent').click();
  await button(row, 'Check').click();
  await expect(page.getByText('mine started and opened a conversation')).toBeVisible();

  await app.open(`/tasks/${taskId}`);
  await button(page, 'Restart').click();
  expect((await agent.nextTurn()).text).toBe('Hello');

  await app.open('/settings');
  await choose('Disable');
  await expect(row).toContainText('Disabled');
  await choose('Remove');
  await button(page, 'Remove').click();
  await expect(row).toBeHidden();
});

test('the theme follows the system until one is chosen', async ({ page, app }) => {
  const expectCanvas = (colour) => expect(page.locator('body')).toHaveCSS('background-color', colour);
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.open('/settings/account');
  await expectCanvas('rgb(14, 15, 18)');
  await page.getByLabel('Theme').selectOption('light');
  await page.reload();
  await expectCanvas('rgb(246, 246, 248)');
});
