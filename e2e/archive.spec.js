import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { limits } from '../src/domain/limits.ts';
import { writeFiles } from '../test/support/scratch.js';
import { button, chooseFromTaskMenu, showPanel, test } from './support/fixtures.js';

test('Archive names the large ignored files before it deletes them', async ({ page, app, program }) => {
  const { id, workspace } = await program.api.tasks.wait.query({ taskId: (await app.create()).id });
  const [path] = workspace.paths;
  writeFiles(path, { '.gitignore': '*.db\n', 'large.db': '' });
  truncateSync(join(path, 'large.db'), limits.archivedIgnoredEntryBytes + 1);
  await page.goto(`${program.url}/tasks/${id}`);
  await showPanel(page, 'Changes');

  await chooseFromTaskMenu(page, 'Archive');
  await expect(page.getByRole('dialog')).toContainText('large.db');
  expect(existsSync(path)).toBe(true);
  await button(page, 'Delete and archive').click();
  await page.getByText('Archiving deleted ignored files of shop').click();
  await expect(page.getByText('large.db')).toBeVisible();
  expect(existsSync(path)).toBe(false);
});

test('Back does not return to a task that was deleted', async ({ page, app }) => {
  await app.create({ step: 'Backlog' });
  await app.open('/runs');
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Board' }).click();
  await page
    .getByRole('main')
    .getByRole('link', { name: /A task/ })
    .click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('A task');
  await chooseFromTaskMenu(page, 'Delete…');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Delete/ })
    .click();
  await expect(page).toHaveURL(/\/$/);
  await page.goBack();
  await page.goBack();
  await expect(page).toHaveURL(/\/runs$/);
});
