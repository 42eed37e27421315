import { expect } from '@playwright/test';
import { button, showPanel, statusLine } from './support/fixtures.js';
import { test } from './support/hosted-shop.js';

const section = (page) => page.getByRole('region', { name: /^Delivery of/ });

async function submit(page, opener, label) {
  const dialog = page.getByRole('dialog');
  await button(page, opener).click();
  await button(dialog, label).click();
  await expect(dialog).toBeHidden();
}

test('what was typed opens one pull request, which is merged once the forge allows it', async ({ page, app, shop }) => {
  const { forge, hosted } = shop;
  await hosted.protect('main', { statuses: ['taskproof/verified'], approvals: 1 });
  const { taskId, write } = await shop.workedTask('Mend the price');
  await app.open(`/tasks/${taskId}`);
  await showPanel(page, 'Changes');
  const dialog = page.getByRole('dialog');
  const [title, body] = [dialog.getByLabel('Title'), dialog.getByLabel('Description')];

  await button(page, 'Open pull request…').click();
  await expect(body).toHaveValue('## Why\n\n## How it was tested');
  await expect(dialog).toContainText(`${hosted.path} is public, so anyone can read it`);
  await title.fill('Charge <b>42</b>');
  await body.fill('A first try');
  await dialog.getByLabel('Draft').check();
  forge.intercept(/^POST .*\/pulls$/, { status: 422, body: { message: 'Not today' } }, { once: true });
  await button(dialog, 'Open draft').click();
  await expect(dialog.getByRole('alert')).toContainText('Not today');

  await page.reload();
  await button(page, 'Open pull request…').click();
  await expect(body).toHaveValue('A first try');
  // The server opens it, but no reply reaches the page. The text is then edited, and sent again.
  await page.route('**/trpc/pullRequests.open*', (route) => route.fetch().then(() => route.abort()));
  await button(dialog, 'Open draft').click();
  await expect(dialog.getByRole('alert')).toContainText('did not answer');
  await page.unrouteAll();
  await body.fill('It was one short.');
  await button(dialog, 'Open draft').click();
  await expect(dialog).toBeHidden();
  const [pull, ...others] = await hosted.pulls();
  expect(others).toEqual([]);
  expect(pull).toMatchObject({ title: 'Charge <b>42</b>', isDraft: true });
  expect(pull.body).toMatch(/^It was one short\.\s+<!--/);
  await expect(section(page).getByRole('link', { name: 'Charge <b>42</b>' })).toHaveAttribute('href', pull.url);

  write({ 'NOTES.md': 'Prices are in euros.\n' });
  await expect(section(page)).toContainText('The pull request lacks the latest work');
  await submit(page, 'Push changes…', 'Push changes');
  expect(await hosted.git('show', `origin/${pull.branch}:NOTES.md`)).toBe('Prices are in euros.');
  await submit(page, 'Mark ready…', 'Mark ready');

  await submit(page, 'Merge when ready…', 'Merge when ready');
  await expect(section(page)).toContainText('Merge commit, asked for by Owner.');
  await button(page, 'Cancel the merge').click();
  await button(page, 'Merge when ready…').click();
  await expect(dialog).toContainText('later work that passes the checks is pushed and merged too');
  await dialog.getByLabel('Method').selectOption('Squash');
  await button(dialog, 'Merge when ready').click();
  await expect(section(page)).toContainText('The forge does not allow the merge yet.');

  await hosted.review(pull.number, { verdict: 'approve' });
  await button(page, 'Refresh').click();
  await expect(button(page, 'Merged')).toBeDisabled();
  expect(await hosted.git('rev-list', '--count', 'origin/main')).toBe('2');
  await app.open();
  await expect(page.getByRole('article', { name: 'Mend the price' })).toContainText(`Merged #${pull.number}`);
});

test('the main button says Merged only while no work is left', { tag: '@slow' }, async ({
  page,
  app,
  shop,
  scratch,
}) => {
  const repositories = [{ path: shop.path }, { path: scratch.repository(undefined, 'notes') }];
  const change = { 'store/src/price.txt': '42\n' };
  const { taskId, write } = await shop.workedTask('Mend the price', { repositories, checks: [] }, change);
  await app.open(`/tasks/${taskId}`);
  await showPanel(page, 'Changes');
  await button(page, 'More ways to deliver').click();
  await page.getByRole('menuitem', { name: 'Merge locally' }).click();
  await button(page.getByRole('dialog'), 'Merge').click();
  const merged = button(page.getByRole('tabpanel'), 'Merged');
  await expect(merged).toBeDisabled();

  write({ 'notes/later.txt': 'In the repository that has no forge\n' });
  await expect(page.getByText('later.txt')).toBeVisible();
  await expect(merged).toBeHidden();

  write({ 'store/later.txt': 'After the merge\n' });
  await expect(button(page, 'Open pull request…')).toBeEnabled();
});

test('a conflict shows on the card, and Update is two taps from there', { tag: ['@phone', '@slow'] }, async ({
  page,
  app,
  program,
  agent,
  shop,
}) => {
  const { hosted } = shop;
  const { taskId, write } = await shop.workedTask('Mend the price');
  const refresh = () => program.api.pullRequests.refresh.mutate({ taskId });
  const card = page.getByRole('article', { name: 'Mend the price' });
  await program.api.tasks.move.mutate({ taskId, step: 'Done' });
  await app.open();
  await expect(card).toContainText('Not merged');

  await hosted.commit('main', { 'README.md': 'A shop\n' });
  await refresh();
  await expect(card).toContainText('1 behind');
  await expect(card.locator('.text-good', { hasText: 'Verified' })).toBeVisible();
  await hosted.commit('main', { 'src/price.txt': '40\n' });
  await refresh();
  await expect(card).toContainText('Conflicts in price.txt');
  await expect(card.locator('.text-good', { hasText: 'Verified' })).toBeHidden();

  await card.getByRole('link').click();
  await expect(statusLine(page)).toContainText('Conflicts in price.txt');
  await showPanel(page, 'Changes');
  await expect(section(page)).toContainText('src/price.txt');
  await submit(page, 'Update…', 'Update');
  const turn = await agent.nextTurn();
  await expect(section(page)).toContainText('The agent is settling the conflicts');
  write({ 'src/price.txt': '42\n' });
  turn.end();
  await expect(section(page)).toBeHidden();
  await expect(button(page, 'Open pull request…')).toBeEnabled();
});

test('a verified task says why its pull request is not', { tag: ['@phone', '@slow'] }, async ({
  page,
  app,
  program,
  shop,
}) => {
  const first = await shop.workedTask('Mend the price');
  const { taskId } = await shop.workedTask('Go on from there', { fromTaskId: first.taskId }, { 'NOTES.md': 'Done\n' });
  await program.api.pullRequests.open.mutate({ taskId });
  await app.open(`/tasks/${taskId}`);
  await showPanel(page, 'Changes');
  await expect(section(page)).toContainText('Its base branch lacks commits that the task began on');
  await expect(section(page)).toContainText('Commit not verified yet');
});
