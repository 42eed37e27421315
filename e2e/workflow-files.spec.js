import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { kandevDatabase } from '../test/support/kandev-database.js';
import { commitAll, writeFiles } from '../test/support/scratch.js';
import { button, goTo, test } from './support/fixtures.js';

const sample = (name) => `test/samples/workflows/${name}.yml`;

test('workflows are imported, exported, duplicated, deleted and synced', async ({ page, app, scratch }) => {
  const dialog = page.getByRole('dialog');
  const row = (name) => page.getByRole('list', { name: 'Workflows' }).getByRole('listitem', { name, exact: true });
  const choose = async (menu, item) => {
    await button(page, menu).click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await app.open();
  await goTo(page, 'Workflows');

  await test.step('a refused file, then a previewed one', async () => {
    await choose('Import', 'From a file');
    await dialog.getByLabel('Or paste its text').fill(readFileSync(sample('v2-missing-flag'), 'utf8'));
    await button(dialog, 'Preview').click();
    await expect(dialog.getByRole('alert')).toContainText('step "Build", line 6');
    await dialog.getByLabel('Choose a file').setInputFiles(sample('v2-dormant'));
    await expect(dialog).toContainText('Merged completes the task');
    await expect(dialog.getByText('queue_run')).toBeVisible();
    await button(dialog, 'Import 1 workflow').click();
    await expect(row('Release')).toContainText('Merged completes the task');
  });

  await test.step('export, duplicate and delete', async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), choose('Actions for Release', 'Export')]);
    expect(download.suggestedFilename()).toBe('release.yml');
    expect(readFileSync(await download.path(), 'utf8')).toContain('type: queue_run');
    await choose('Actions for Release', 'Duplicate');
    await choose('Actions for Release copy', 'Delete…');
    await button(dialog, 'Delete workflow').click();
    await expect(dialog).toBeHidden();
    await expect(row('Release copy')).toBeHidden();
  });

  await test.step('sync, a bad file, and stopping', async () => {
    const commit = (name) => {
      writeFiles(app.repository, { '.taskproof/workflows/team.yml': readFileSync(sample(name)) });
      commitAll(app.repository);
    };
    commit('v1-mixed');
    await button(page, 'Set up sync').click();
    await dialog.getByLabel('Repository').fill(app.repository);
    await button(dialog, 'Save and sync').click();
    await expect(row('Ship')).toContainText('Synced from .taskproof/workflows/team.yml');
    await row('Ship').getByRole('link').click();
    await expect(page.getByText('Edit that file, or duplicate the workflow')).toBeVisible();
    await expect(button(page, 'Save')).toBeHidden();
    await page.goBack();
    writeFiles(app.repository, { '.taskproof/workflows/team.yml': '# being edited' });
    await button(page, 'Sync now').click();
    await expect(page.getByText('team.yml has changes that are not committed')).toBeVisible();
    await expect(page.getByText('Matches the last commit')).toBeHidden();
    commit('v1-null-flag');
    await button(page, 'Sync now').click();
    await expect(page.getByText('team.yml was skipped')).toBeVisible();
    await page.reload();
    await expect(page.getByText('1 problem')).toBeVisible();
    await choose('Sync actions', 'Stop syncing…');
    await button(dialog, 'Stop syncing').click();
    await expect(row('Ship')).not.toContainText('Synced from');
  });

  await test.step('from Kandev', async () => {
    const { path } = kandevDatabase(scratch, { templates: [{ id: 't', name: 'Old', steps: [{ name: 'Done' }] }] });
    await choose('Import', 'From Kandev');
    await dialog.getByLabel('Database file').fill(path);
    await button(dialog, 'Preview').click();
    await button(dialog, 'Import 1 workflow').click();
    await expect(row('Old')).toContainText('Done completes the task');
  });

  await test.step('a template opens in the editor', async () => {
    await button(page, 'New').click();
    await dialog.getByRole('radio', { name: 'Second opinion' }).check();
    await button(dialog, 'Continue').click();
    await expect(page).toHaveURL(/\/workflows\/new\?template=secondOpinion$/);
    await expect(page.getByRole('heading', { level: 1 })).toContainText('Second opinion');
  });
});
