import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { button, showPanel, test } from './support/fixtures.js';

test('comments are not lost to one tap, and merged work offers no Merge', async ({ page, app, program, isMobile }) => {
  const { id: taskId, workspace } = await program.api.tasks.wait.query({ taskId: (await app.create()).id });
  const [path] = workspace.paths;
  writeFiles(path, { 'new.txt': 'a new line\n' });
  await page.goto(`${program.url}/tasks/${taskId}`);
  await showPanel(page, 'Changes');
  if (isMobile) await button(page, 'Comment on lines').click();
  await button(page, 'Comment on line 1').click();
  await page.getByRole('textbox', { name: 'Add comment' }).fill('Why this?');
  await button(page, 'Add comment').click();
  const comment = page.getByText('Why this?');

  await button(page, 'Remove comment').click();
  await expect(comment).toBeHidden();
  await button(page, 'Undo').click();
  await expect(comment).toBeVisible();

  const question = page.getByRole('dialog', { name: 'Discard the comment?' });
  await button(page, 'Discard').click();
  await button(question, 'Cancel').click();
  await expect(comment).toBeVisible();
  await button(page, 'Discard').click();
  await button(question, 'Discard').click();
  await expect(comment).toBeHidden();

  await button(page, 'Merge…').click();
  await button(page, 'Merge').click();
  await expect(button(page, 'Merged')).toBeDisabled();
  writeFiles(path, { 'later.txt': 'more\n' });
  await expect(button(page, 'Merge…')).toBeEnabled();
});
