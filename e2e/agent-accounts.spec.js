import { join } from 'node:path';
import { expect } from '@playwright/test';
import { writeScript } from '../test/support/scratch.js';
import { testWithOwnServer as test } from './support/fixtures.js';

const SIGN_IN_SCRIPT = `echo 'Open https://sign-in.invalid/device?code=1 and paste the code:'
read code
[ "$code" = right ] && echo '{"OPENAI_API_KEY": null}' > ~/.codex/auth.json`;

test('a person signs in to an agent, and out again', { tag: ['@both', '@slow-on-desktop'] }, async ({
  page,
  app,
  program,
}) => {
  writeScript(join(program.dataDir, 'agents/codex/node_modules/.bin'), 'codex-acp', SIGN_IN_SCRIPT);
  await app.open('/settings/sandbox');
  const codex = page.getByRole('listitem', { name: 'Codex' });
  const mine = codex.getByRole('group', { name: 'My account' });
  await expect(codex).toContainText('No account or known key');

  await mine.getByRole('button', { name: 'Sign in' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('link')).toHaveAttribute('href', 'https://sign-in.invalid/device?code=1');
  await dialog.getByLabel('Code or key to paste').fill('right');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('The sign-in command has ended.');
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(codex).toContainText('Uses my account');

  await mine.getByRole('button', { name: 'Sign out' }).click();
  await dialog.getByRole('button', { name: 'Sign out' }).click();
  await expect(codex).toContainText('No account or known key');
});
