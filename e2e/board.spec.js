import { expect } from '@playwright/test';
import { button, chooseFromTaskMenu, test, transcript } from './support/fixtures.js';

const step = (page, name) => page.getByRole('region', { name, exact: true });
const card = (within, name) => within.getByRole('article', { name });

test('a new task is refused with the cause, keeps what was typed, and then starts', { tag: '@phone' }, async ({
  page,
  app,
  scratch,
}) => {
  await app.open();
  await button(page, 'New task').click();
  await page.getByLabel('What should the agent do?').fill('<b>Tidy</b> the shop\nin detail');
  await page.getByLabel('Repository', { exact: true }).fill(scratch.folder());
  await button(page, 'Start task').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('is not a git repository');

  await page.reload();
  await button(page, 'New task').click();
  await page.getByLabel('Repository', { exact: true }).fill(app.repository);
  await expect(page.getByLabel('Base branch')).toHaveText('main');
  await button(page, 'Start task').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('<b>Tidy</b> the shop');
  await expect(transcript(page)).toContainText('I changed nothing here');
});

test('moving a card starts its agent, and another device sees every step', {
  tag: ['@both', '@slow-on-desktop'],
}, async ({ page, other, app, program, isMobile }) => {
  await app.create({ step: 'Backlog' });
  await app.open();
  await other.goto(program.url);
  await expect(card(step(other, 'Backlog'), 'A task')).toBeVisible();
  if (isMobile) {
    await chooseFromTaskMenu(page, 'In progress');
  } else {
    const { x, y } = await step(page, 'In progress').boundingBox();
    await card(page, 'A task').hover();
    await page.mouse.down();
    await page.mouse.move(x + 100, y + 200, { steps: 8 });
    await expect(page.getByText('A task is over In progress.')).toBeAttached();
    await page.mouse.up();
  }
  for (const device of [page, other])
    await expect(card(step(device, 'Review'), 'A task')).toContainText('Ready for review');
  await expect(page).toHaveURL(`${program.url}/`);
});

test('search and filters reach past the first page', { tag: ['@phone', '@slow'] }, async ({ page, app, isMobile }) => {
  await app.create({ title: 'Oldest', prompt: 'about walruses', step: 'Backlog', agentId: 'codex' });
  for (let n = 1; n <= 50; n++) await app.create({ title: `Filler ${n}`, step: 'Backlog' });
  await app.open();
  await expect(step(page, 'Backlog').getByRole('heading')).toHaveText('Backlog50+');
  await page.getByRole('searchbox').fill('WALRUS');
  await expect(page.getByRole('article')).toHaveText([/Oldest/]);
  await page.getByRole('searchbox').clear();
  if (isMobile) await button(page, 'Filters').click();
  await page.getByLabel('Filter by agent').selectOption('codex');
  await expect(page.getByRole('article')).toHaveText([/Oldest/]);

  await page.reload();
  await expect(page.getByLabel('Filter by agent')).toHaveValue('codex');
  await expect(page.getByRole('article')).toHaveText([/Oldest/]);
  await page.getByLabel('Filter by agent').selectOption('');
  await button(page, 'Show more').click();
  await expect(page.getByRole('article')).toHaveCount(51);
});

test('a task is edited, cancelled, archived and deleted from its menu', async ({
  page,
  other,
  app,
  program,
  isMobile,
}) => {
  const { id } = await app.create({ step: 'Backlog' });
  await app.open();
  await other.goto(`${program.url}/tasks/${id}`);
  await chooseFromTaskMenu(page, 'Edit…');
  await page.getByLabel('Title').fill('Renamed');
  await button(page, 'Save').click();
  await expect(other.getByRole('heading', { level: 1 })).toHaveText('Renamed');

  for (const [item, status] of [
    ['Cancel task', 'Cancelled'],
    ['Reopen', 'To do'],
    ['Mark as failed', 'Failed'],
  ]) {
    await chooseFromTaskMenu(page, item);
    await expect(card(page, 'Renamed')).toContainText(status);
  }
  await chooseFromTaskMenu(page, 'Archive');
  await expect(card(page, 'Renamed')).toBeHidden();
  await page.reload();
  if (isMobile) await button(page, 'Filters').click();
  await page.getByLabel('Filter by status').selectOption('archived');
  await chooseFromTaskMenu(page, 'Delete…');
  await button(page, 'Delete task').click();
  await expect(other.getByText('There is no such task')).toBeVisible();
});
