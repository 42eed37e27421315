import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { copySamples } from '../test/support/agent-logs.js';
import { writeFiles } from '../test/support/scratch.js';
import { button, testWithOwnServer as test } from './support/fixtures.js';

test('logs are turned on, charted, priced and exported, a session is renamed and linked, and an agent is scored', async ({
  page,
  app,
  program,
  agent,
}) => {
  const region = (name) => page.getByRole('region', { name, exact: true });
  copySamples(program.env.HOME);
  await app.open('/usage');
  await page.getByLabel('Period').selectOption('all');
  await button(page, 'Read the logs').click();
  await expect(region('Tokens')).toContainText('109K');
  await expect(region('Cost')).toContainText('Leaves out 20.2K tokens');
  await expect(region('By day').locator('.recharts-bar-rectangle path').first()).toBeVisible();

  await button(page, 'Set the price of mock-model').click();
  for (const kind of ['Input', 'Cache write', 'Cache read', 'Output'])
    await page.getByLabel(kind, { exact: true }).fill('100');
  await button(page, 'Save').click();
  await expect(region('Cost')).toContainText('$2.34');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export CSV' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(
    'Codex,mock-model,18000,0,2000,200,2.020000,USD,estimate',
  );

  await expect(region('By person').getByRole('listitem')).toContainText([/No person.*\$2\.34/]);

  await region('By task').getByRole('link').first().click();
  await expect(region('Usage')).toContainText('78,780 tokens from the agent’s logs');
  await button(page, 'Rename').click();
  await page.getByLabel('Title').fill('My session');
  await button(page, 'Save').click();
  await expect(page.getByRole('heading', { name: 'My session' })).toBeVisible();
  await button(page, 'Link to a task').click();
  await page.getByLabel('Task', { exact: true }).selectOption({ index: 0 });
  await button(page, 'Link').click();
  await button(page, 'Unlink').click();
  await expect(region('Sessions in logs').getByRole('listitem')).toHaveCount(1);

  await app.open('/');
  await expect(page.getByRole('heading', { level: 1 })).toBeAttached();
  await expect(page.getByText('My session')).toHaveCount(0);

  const task = await app.create({ agentId: agent.id, checks: [{ kind: 'file', path: 'missing.txt' }] });
  const turn = await agent.nextTurn();
  await app.open('/usage');
  await button(page, 'Scoreboard').click();
  await expect(page.getByRole('heading', { name: 'Nothing to score in this period' })).toBeVisible();
  writeFiles(turn.peer.cwd, { 'other.txt': 'text' });
  turn.end();
  await program.api.tasks.wait.query({ taskId: task.id });
  await expect(region('By agent and model').getByRole('cell')).toContainText([
    '0 of 1 Too few to tell',
    '1 of 1 Too few to tell',
    'None verified',
  ]);
  await expect(region('By repository').getByRole('rowheader')).toContainText(['shop', 'small']);
});
