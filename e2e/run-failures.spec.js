import { expect } from '@playwright/test';
import { button, test } from './support/fixtures.js';

const link = (within, name) => within.getByRole('link', { name, exact: true });
const nodeRow = (page, id) => page.getByRole('list', { name: 'Nodes' }).getByRole('listitem', { name: id });
const runStatus = (page) => page.getByRole('main').locator('header').getByRole('status');

test('a run goes through a failure, an edit, a question and a refusal, with no dead end', {
  tag: ['@phone', '@slow'],
}, async ({ page, app, agent, program }) => {
  async function retry(how) {
    await button(page, how).click();
    await button(page.getByRole('dialog'), 'Retry').click();
    return agent.nextTurn();
  }
  await app.open('/runs');
  const { id } = await program.api.schedules.create.mutate({
    requestKey: 'failures',
    name: 'Release',
    prompt: 'Ship it',
    workspace: app.repository,
    schedule: { type: 'now' },
    maxNodeTurns: 1,
    nodes: [
      { id: 'build', prompt: 'Build it', executorId: agent.id, maxRunSeconds: 500 },
      { id: 'ship', prompt: 'Ship it', executorId: agent.id, dependsOn: ['build'] },
    ],
  });
  await app.open(`/tasks/${id}`);
  (await agent.nextTurn()).say('Built').end();
  (await agent.nextTurn()).fail({ code: -32603, message: 'The registry is down' });
  await expect(nodeRow(page, 'ship')).toContainText(/Failed.*The registry is down/s);
  await expect(page.getByRole('main')).not.toContainText(/interrupted/i);

  await link(page, 'Edit').click();
  await page.getByRole('group', { name: 'Node 2' }).getByLabel('Prompt').fill('Ship it to the mirror');
  await page.reload();
  await expect(page.getByText('changes that you made earlier and did not save')).toBeVisible();
  await button(page, 'Save').click();
  const asking = await retry('Retry from the failed node');
  expect(asking.text).toContain('Ship it to the mirror');
  await expect(nodeRow(page, 'build')).toContainText('kept from the earlier run');

  await asking.tool('ask_user', { question: 'Which mirror?' });
  asking.end();
  await expect(page.getByText('The node ship asks')).toBeVisible();
  await page.getByLabel('Your answer').fill('The northern one');
  await button(page, 'Send answer').click();
  const answered = await agent.nextTurn();
  expect(answered.text).toContain('The northern one');

  await answered.ask('Upload the package');
  answered.say('I was not allowed to').end();
  await expect(runStatus(page)).toContainText('Needs a look');
  await expect(nodeRow(page, 'ship')).toContainText('refused permission for: Upload the package');

  (await retry('Retry the whole run')).say('Built again').end();
  (await agent.nextTurn()).say('Shipped').end();
  await expect(runStatus(page)).toContainText('Succeeded');
  await expect.poll(async () => (await program.api.tasks.get.query({ taskId: id })).outcome).toBe('blocked');
  await expect(page.getByRole('main').getByText('Blocked', { exact: true })).toHaveCount(0);

  await page.getByRole('link', { name: /Failed/ }).click();
  await expect(link(page, 'Show the retry')).toBeVisible();
  await nodeRow(page, 'ship').getByRole('button', { expanded: false }).first().click();
  await expect(nodeRow(page, 'ship')).toContainText('Ship it');
  await expect(nodeRow(page, 'ship')).not.toContainText('mirror');

  await link(page, 'Copy').click();
  await page.getByRole('combobox', { name: 'Runs', exact: true }).selectOption('cron');
  await button(page, 'Schedule').click();
  await expect(page.getByRole('heading', { name: 'Release (copy)' })).toBeVisible();
  await expect(nodeRow(page, 'ship')).toContainText('Pending');
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
});
