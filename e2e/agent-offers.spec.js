import { expect } from '@playwright/test';
import { askForm, offerOptions, requireSignIn } from '../test/support/offering-agent.js';
import { button, test, transcript } from './support/fixtures.js';

test('a signed-out agent is signed in from its chat, is set up, and asks by form', {
  tag: ['@both', '@slow-on-desktop'],
}, async ({ page, app, agent }) => {
  offerOptions(agent);
  const account = requireSignIn(agent);
  await app.openTask({ agentId: agent.id });
  await button(page, 'Sign in').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('ABCD-1234');
  await expect(dialog.getByRole('link', { name: 'sign-in.invalid' })).toHaveAttribute('href', /^https:.*device$/);
  account.approve();
  await expect(dialog).toContainText('Signed in.');
  await button(dialog, 'Done').click();
  await expect(button(page, 'Sign in')).toBeHidden();
  await button(page, 'Restart').click();
  const turn = await agent.nextTurn();

  await button(page, 'Agent settings').click();
  await dialog.getByLabel('Effort').selectOption('high');
  await expect.poll(() => turn.peer.settings.effort).toBe('high');
  await expect(dialog.getByLabel('Effort')).toHaveAttribute('aria-busy', 'false');
  await dialog.getByLabel('Fast mode').check();
  await expect.poll(() => turn.peer.settings.fast).toBe(true);
  await expect(dialog).toContainText('Temperature 0.7');
  await page.keyboard.press('Escape');

  const { reply } = askForm(turn);
  const form = page.getByRole('region', { name: 'Question' });
  await form.getByRole('radio', { name: 'SQLite' }).check();
  await form.getByLabel('Password').fill('hunter2');
  await page.reload();
  await expect(form.getByRole('radio', { name: 'SQLite' })).toBeChecked();
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain('hunter2');
  await form.getByLabel('Password').fill('hunter2');
  await form.getByLabel('Connections').fill('4');
  await button(form, 'Answer').click();
  expect(await reply).toEqual({ action: 'accept', content: { database: 'lite', pool: 4, password: 'hunter2' } });
  await expect(transcript(page)).toContainText('Secret, not stored');

  const declined = askForm(turn);
  await app.open('/needs-you');
  await button(form, 'Decline').click();
  expect(await declined.reply).toEqual({ action: 'decline' });
});

test('a profile lists what its agent offers, and a sign-in address that is no web page is no link', async ({
  page,
  app,
  agent,
  program,
}) => {
  offerOptions(agent);
  await program.api.agents.check.mutate({ id: agent.id });
  await app.open('/settings');
  const row = page.getByRole('listitem', { name: agent.id });
  const dialog = page.getByRole('dialog');
  async function choose(item) {
    await row.getByRole('button', { name: agent.id }).click();
    await page.getByRole('menuitem', { name: item }).click();
  }

  await choose('Edit');
  await dialog.getByLabel('Model').selectOption('large');
  await dialog.getByLabel('Effort').selectOption('high');
  await dialog.getByLabel('Fast mode').selectOption('Off');
  await button(dialog, 'Save agent').click();
  await expect(dialog).toBeHidden();
  const saved = (await program.api.agents.list.query()).find(({ id }) => id === agent.id);
  expect([saved.model, saved.mode, saved.options]).toEqual(['large', null, { effort: 'high', fast: false }]);

  requireSignIn(agent, 'ssh://sign-in.invalid/device');
  await choose('Sign in');
  await expect(dialog).toContainText('ssh://sign-in.invalid/device');
  await expect(dialog.getByRole('link')).toHaveCount(0);
});
