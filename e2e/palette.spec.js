import { expect } from '@playwright/test';
import { button, chooseFromTaskMenu, composer, test } from './support/fixtures.js';

const palette = (page) => page.getByRole('dialog', { name: 'Search and commands' });
const heading = (page) => page.getByRole('heading', { level: 1 });

async function openPalette(page, isMobile) {
  await expect(page.getByRole('main')).toBeVisible();
  if (!isMobile) await page.keyboard.press('ControlOrMeta+k');
  else if (page.url().includes('/tasks/')) await chooseFromTaskMenu(page, 'Search and commands');
  else await button(page, 'Search and commands').tap();
  await expect(palette(page).getByRole('combobox')).toBeFocused();
}

async function choose(page, isMobile, typed, option) {
  await openPalette(page, isMobile);
  await page.keyboard.type(typed);
  const chosen = palette(page).getByRole('option', { name: option, selected: true });
  await expect(chosen).toBeVisible();
  await (isMobile ? chosen.tap() : page.keyboard.press('Enter'));
  await expect(palette(page)).toBeHidden();
}

test('the palette finds any task, acts on the open one, and changes screen, theme and language', {
  tag: ['@both', '@slow-on-desktop'],
}, async ({ page, app, program, isMobile }) => {
  const { id: oldId } = await app.create({ title: 'An <b>old</b> invoice', step: 'Backlog' });
  await program.api.tasks.archive.mutate({ taskId: oldId });
  await app.create({ title: 'Some day', step: 'Backlog' });
  const { id: taskId } = await app.create({ title: 'Under way now' });
  await program.api.tasks.wait.query({ taskId });
  await app.open('/settings');

  // Backlog is a step whose tasks are not listed unasked.
  await openPalette(page, isMobile);
  await expect(palette(page).getByRole('group', { name: 'Tasks' }).getByRole('option')).toHaveText([/Under way now/]);
  await page.keyboard.type('zzz');
  await expect(palette(page).getByRole('option')).toHaveText(['Search chats for “zzz”']);
  await button(palette(page), 'Close').click();
  await choose(page, isMobile, 'sample shop', 'Search chats for “sample shop”');
  await expect(page.getByRole('list', { name: 'Messages found' })).toContainText('Under way now');

  await choose(page, isMobile, 'account', 'Settings: Account');
  // Every page has the palette, so the next choice must not begin on the one that is being left.
  await expect(page.getByRole('combobox', { name: 'Theme' })).toBeVisible();
  await choose(page, isMobile, 'dark', 'Theme: Dark');
  await expect(page.getByRole('combobox', { name: 'Theme' })).toHaveValue('dark');
  await choose(page, isMobile, 'invoice old', 'An <b>old</b> invoice');
  await expect(heading(page)).toHaveText('An <b>old</b> invoice');
  await choose(page, isMobile, 'under way', 'Under way now');
  await expect(heading(page)).toHaveText('Under way now');
  await choose(page, isMobile, 'details', 'Show Details');
  await expect(page.getByRole('heading', { name: 'Activity' })).toBeVisible();
  await choose(page, isMobile, 'move backlog', 'Move to Backlog');
  await expect.poll(async () => (await program.api.tasks.get.query({ taskId })).step).toBe('Backlog');
  await choose(page, isMobile, 'usage', 'Usage');
  await expect(heading(page)).toHaveText('Usage');
  await choose(page, isMobile, 'new task', 'New task');
  await expect(page.getByLabel('What should the agent do?')).toBeFocused();
  await button(page, 'Cancel').click();
  await choose(page, isMobile, 'language 中文', 'Language: 简体中文');
  await expect(heading(page)).toHaveText('用量');
});

test('shortcuts are listed and work, but not in a field or the terminal', async ({ page, app }) => {
  await app.openTask();
  const { keyboard } = page;
  await keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText(/Board\s*G then B/);
  await keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toBeHidden();

  await keyboard.press('m');
  await expect(composer(page)).toBeFocused();
  await keyboard.type('gs c?3');
  await keyboard.press('ControlOrMeta+k');
  await expect(palette(page)).toBeVisible();
  await keyboard.press('Escape');
  await expect(composer(page)).toBeFocused();
  await expect(composer(page)).toHaveValue('gs c?3');
  await composer(page).blur();

  await keyboard.press('3');
  const terminal = page.locator('.xterm');
  await expect(terminal).toContainText(/\S/);
  await terminal.click();
  await keyboard.press('Control+k');
  await keyboard.type('\necho gsc$((6*7))\n');
  await expect(terminal).toContainText('gsc42');
  await expect(page.getByRole('dialog')).toHaveCount(0);

  await heading(page).click();
  await keyboard.type('gs');
  await expect(heading(page)).toHaveText('Settings');
  await keyboard.press('c');
  await expect(page.getByRole('dialog', { name: 'New task' })).toBeVisible();
});

test('a shortcut asks before it leaves unsaved work', { tag: '@slow' }, async ({ page, app, program }) => {
  const [{ id }] = await program.api.workflows.list.query();
  await app.open(`/workflows/${id}`);
  await button(page, 'Add step').click();
  await expect(page.getByText('Unsaved changes')).toBeVisible();
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.type('gu');
  await button(page, 'Discard and leave').click();
  await expect(heading(page)).toHaveText('Usage');
});
