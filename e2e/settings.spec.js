import { expect } from '@playwright/test';
import { join } from 'shlex';
import { FakeAgent } from '../test/support/fake-agent.js';
import { writeFiles } from '../test/support/scratch.js';
import { button, test, transcript } from './support/fixtures.js';

test('an agent is added, found missing, corrected and checked, and its failed chat restarts', async ({
  page,
  app,
  scratch,
}) => {
  const agent = await FakeAgent.start(scratch);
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

test('a task in a monorepo’s folder gets the repository’s variables, and its set-up can be skipped', {
  tag: '@slow',
}, async ({ page, app, agent, program, scratch }) => {
  const path = scratch.repository({ 'apps/web/index.html': '' }, 'mono');
  writeFiles(path, { 'notes/todo.txt': '' });
  await program.api.project.saveRepository.mutate({ path, setupCommand: 'echo "$MODE $TOKEN"; sleep 777' });
  await app.open('/settings');
  const dialog = page.getByRole('dialog');
  for (const [name, value, isSecret] of [
    ['MODE', 'test', false],
    ['TOKEN', 'hunter2', true],
  ]) {
    await button(page, 'Add a variable').click();
    await dialog.getByLabel('Name').fill(name);
    await dialog.getByLabel('Value').fill(value);
    await dialog.getByRole('checkbox', { name: 'Secret' }).setChecked(isSecret);
    await button(dialog, 'Save').click();
  }
  const variables = page.getByRole('region', { name: 'Variables of mono' }).getByRole('listitem');
  await expect(variables).toHaveText(['MODEtest', 'TOKENSecret']);

  await button(page, 'New task').click();
  await page.getByLabel('What should the agent do?').fill('Fix the page');
  await dialog.getByLabel('Agent', { exact: true }).selectOption(agent.id);
  await page.getByLabel('Repository', { exact: true }).fill(`${path}/notes`);
  await expect(dialog).toContainText(`notes is not committed in ${path}`);
  await page.getByLabel('Repository', { exact: true }).fill(`${path}/apps/web`);
  await expect(dialog).toContainText('checks start in apps/web');
  await button(page, 'Start task').click();
  await expect(transcript(page)).toContainText('test ***');
  await button(transcript(page), 'Skip set-up').click();
  expect((await agent.nextTurn()).peer).toMatchObject({ cwd: expect.stringMatching(/web$/), env: { MODE: 'test' } });
});

test('a press that is repeated after a lost reply is done once', { tag: '@slow' }, async ({ page, app, program }) => {
  await app.open('/workflows');
  await page.route('**/trpc/workflows.duplicate*', (route) => route.fetch().then(() => route.abort()));
  async function duplicate() {
    await button(page, 'Actions for Standard').click();
    await page.getByRole('menuitem', { name: 'Duplicate' }).click();
  }
  await duplicate();
  await expect(page.getByRole('region', { name: 'Notifications' })).toContainText('did not answer');
  await page.unrouteAll();
  const answered = page.waitForResponse('**/trpc/workflows.duplicate*');
  await duplicate();
  await answered;
  expect(await program.api.workflows.list.query()).toHaveLength(2);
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
