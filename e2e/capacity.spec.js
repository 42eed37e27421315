import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { Program } from '../test/support/program.js';
import { writeFiles } from '../test/support/scratch.js';
import { button, testWithOwnServer } from './support/fixtures.js';

const test = testWithOwnServer.extend({
  program: async ({ scratch }, use) => use(await (await Program.create(scratch)).serve('--max-agents', '1')),
});

test('a task shows its place in the queue until it starts, and a workspace is freed by hand', async ({
  page,
  app,
  agent,
  program,
  scratch,
}) => {
  const repositories = [{ path: scratch.repository({ '.gitignore': 'node_modules\n' }, 'site') }];
  const create = (title) => app.create({ title, agentId: agent.id, repositories });
  await create('First');
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'node_modules/lib.js': 'x'.repeat(100_000) });
  const second = await create('Second');
  const third = await create('Third');
  await app.open('/');
  await expect(page.getByText('Waiting for a free agent slot · 2nd in line')).toBeVisible();
  expect((await program.run(['capacity'])).stdout).toContain(`${third.id}  waits for an agent slot, number 2 in line`);

  await app.open(`/tasks/${second.id}`);
  await expect(page.getByRole('status').filter({ hasText: '1st in line' })).toBeVisible();
  turn.end();
  await agent.nextTurn();
  await expect(page.getByText('1st in line')).toHaveCount(0);

  await app.open('/settings');
  const capacity = page.getByRole('region', { name: 'Capacity' });
  await expect(capacity).toContainText('1 of 1 in use · 1 waiting');
  await expect(capacity.getByRole('link')).toHaveText('Third');
  await button(page, 'Measure').click();
  await button(page, 'Free').click();
  await expect(page.getByRole('dialog')).toContainText('site/node_modules');
  await button(page.getByRole('dialog'), 'Free').click();
  await expect(page.getByText(/^Freed .* kB$/)).toBeVisible();
  expect(existsSync(join(turn.peer.cwd, 'node_modules'))).toBe(false);

  await page.getByLabel('Free unused workspaces').selectOption('Never');
  await expect.poll(() => program.json('capacity', 'free-after')).toEqual({ freeAfterDays: null });
});
