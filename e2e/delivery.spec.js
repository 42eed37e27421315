import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { button, showPanel, test } from './support/fixtures.js';

test('a comment is not lost to one tap, and merged work offers no Merge', async ({ page, app, program, isMobile }) => {
  const { id: taskId, workspace } = await program.api.tasks.wait.query({ taskId: (await app.create()).id });
  const [path] = workspace.paths;
  writeFiles(path, { 'new.txt': 'a new line\n' });
  await page.goto(`${program.url}/tasks/${taskId}`);
  await showPanel(page, 'Changes');
  if (isMobile) await button(page, 'Comment on lines').click();
  await button(page, 'Comment on line 1').click();
  await page.getByRole('textbox', { name: 'Comment' }).fill('Why this?');
  await button(page, 'Discard').click();
  await expect(page.getByRole('textbox', { name: 'Comment' })).toBeHidden();
  await button(page, 'Undo').click();
  await button(page, 'Add comment').click();

  const thread = page.getByRole('article', { name: 'Thread: new.txt:1' });
  const question = page.getByRole('dialog', { name: 'Delete this comment?' });
  for (const answer of ['Cancel', 'Delete']) {
    await expect(thread).toContainText('Why this?');
    await button(thread, 'Comment actions').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button(question, answer).click();
  }
  await expect(thread).toBeHidden();

  await button(page, 'Merge…').click();
  await button(page, 'Merge').click();
  await expect(button(page, 'Merged')).toBeDisabled();
  writeFiles(path, { 'later.txt': 'more\n' });
  await expect(button(page, 'Merge…')).toBeEnabled();
});
