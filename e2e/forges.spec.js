import { expect } from '@playwright/test';
import { TestForge } from '../test/forges/support/forge.js';
import { button, test } from './support/fixtures.js';

test('a forge is added, fails, gets a new token and a personal one, and is removed', async ({
  page,
  app,
  program,
  scratch,
}) => {
  const forge = await TestForge.start(scratch, 'github');
  const hosted = await forge.createRepository();
  await program.api.project.saveRepository.mutate({ path: await hosted.clone(scratch) });
  const { host } = new URL(forge.url);
  const row = page.getByRole('region', { name: 'Forges' }).getByRole('listitem', { name: host });
  const dialog = page.getByRole('dialog');
  async function choose(item) {
    await button(row, `Actions for ${host}`).click();
    await page.getByRole('menuitem', { name: item }).click();
  }
  async function enterToken(token, submit) {
    await dialog.getByLabel('Access token').fill(token);
    await button(dialog, submit).click();
  }

  await app.open('/settings/connections');
  await button(page, 'Add forge').click();
  await dialog.getByLabel('Address').fill('http://git.example.com');
  await expect(dialog).toContainText('tokens cross the network unencrypted');
  await dialog.getByLabel('Address').fill(`${forge.url}/`);
  await expect(dialog.getByRole('link', { name: `Make a token on ${host}` })).toHaveAttribute('href', /scopes=repo/);
  await expect(dialog).toContainText('The sandbox is off, so an agent can read');
  await enterToken('wrong', 'Connect');
  await expect(dialog.getByRole('alert')).toContainText('does not accept the token');
  await enterToken(forge.bot.token, 'Connect');
  await expect(row).toContainText(`as ${forge.bot.login} · 1 repository`);

  const refusal = forge.intercept(() => true, { status: 401 });
  await button(row, 'Check now').click();
  await expect(row).toContainText('Needs a new token');
  refusal.release();
  await button(row, 'Replace the project’s token').click();
  await enterToken(forge.owner.token, 'Save token');
  await expect(row).toContainText(`as ${forge.owner.login}`);
  await expect(row).toContainText('Connected');

  await choose('Use my own token');
  await expect(dialog).toContainText('The sandbox is off');
  if (process.platform === 'linux') {
    await program.api.sandbox.save.mutate({ isOn: true });
    await expect(dialog).not.toContainText('The sandbox is off');
  }
  await enterToken(forge.reviewer.token, 'Save token');
  await expect(row).toContainText(`you as ${forge.reviewer.login}`);

  await choose('Webhook');
  const [{ id: forgeId }] = await program.api.forges.list.query();
  const { url, secret } = await program.api.forges.webhook.query({ forgeId });
  await expect(row.getByRole('figure', { name: 'Webhook address' })).toContainText(url);
  await expect(row.getByRole('figure', { name: 'Secret' })).toContainText(secret);

  await choose(/^Remove$/);
  await expect(dialog).toContainText(hosted.path);
  await button(dialog, 'Remove').click();
  await expect(page.getByText('No forge yet')).toBeVisible();
});
