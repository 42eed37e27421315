import { chmodSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { button, showPanel, test } from './support/fixtures.js';

const PRICES = Array.from({ length: 100 }, (_, index) => `const price${index + 1} = ${index + 1};\n`).join('');
const REPRICED = PRICES.replace('= 10;', '= 999;').replace('= 70;', '= 777;');
const square = (page, size) => page.screenshot({ clip: { x: 0, y: 0, width: size, height: size } });

const card = (page, path) => page.getByRole('group', { name: path, exact: true });
const heading = (page, path) => card(page, path).locator('[data-heading]');
const viewed = (page, path) => card(page, path).getByRole('checkbox', { name: 'Viewed' });
const editor = (page) => page.getByRole('textbox', { name: /^Text of/ });
const line = (page, text) => page.getByRole('cell', { name: text });
const listedPaths = (page) => () =>
  page.locator('[data-file]').evaluateAll((cards) => cards.map(({ ariaLabel }) => ariaLabel));

async function chooseForFile(page, path, item) {
  await button(card(page, path), 'File actions').click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Opens the Changes panel of a task whose repository holds `before`, once `after` has been written over that. */
async function openChange({ page, app, program, scratch }, before, after) {
  const repositories = [{ path: scratch.repository(before, 'store') }];
  const { id, workspace } = await program.api.tasks.wait.query({ taskId: (await app.create({ repositories })).id });
  const [folder] = workspace.paths;
  writeFiles(folder, after);
  await app.open(`/tasks/${id}`);
  await showPanel(page, 'Changes');
  return { taskId: id, folder, read: (path) => readFileSync(join(folder, path), 'utf8') };
}

test('a diff marks syntax and words, unfolds its context, and names what is not a line', async ({
  page,
  app,
  program,
  scratch,
}) => {
  const { folder } = await openChange(
    { page, app, program, scratch },
    {
      'prices.ts': PRICES,
      'run.sh': 'ls\n',
      'old.md': 'Notes\n',
      'logo.png': await square(page, 8),
      'spaced.py': 'a=1\n',
    },
    { 'prices.ts': REPRICED, 'logo.png': await square(page, 24), 'spaced.py': 'a = 1\n', 'Cargo.lock': 'pinned\n' },
  );
  renameSync(join(folder, 'old.md'), join(folder, 'notes.md'));
  chmodSync(join(folder, 'run.sh'), 0o755);
  await expect
    .poll(listedPaths(page))
    .toEqual(['logo.png', 'notes.md', 'prices.ts', 'run.sh', 'spaced.py', 'Cargo.lock']);
  await expect(heading(page, 'notes.md')).toContainText('old.md → notes.md');
  await expect(heading(page, 'run.sh')).toContainText('Now executable');
  await expect(heading(page, 'Cargo.lock')).toHaveAttribute('aria-expanded', 'false');
  await expect(page.getByAltText('logo.png, before')).toHaveJSProperty('naturalWidth', 8);
  await expect(page.getByAltText('logo.png, after')).toHaveJSProperty('naturalWidth', 24);

  const prices = card(page, 'prices.ts');
  await expect(prices.locator('mark')).toHaveText(['10', '999', '70', '777']);
  await expect(prices.locator('.hljs-keyword').first()).toHaveText('const');
  await button(prices, 'Show the next 20 lines').first().click();
  await expect(line(page, 'price33 ')).toBeVisible();
  await expect(line(page, 'price34 ')).toBeHidden();
  await button(prices, 'Show 33 unchanged lines').click();
  await expect(line(page, 'price34 ')).toBeVisible();

  await button(page, 'Hide whitespace changes').click();
  await card(page, 'spaced.py').scrollIntoViewIfNeeded();
  await expect(card(page, 'spaced.py')).toContainText('Only whitespace changed');
});

test('the tree and the keys move among files, and a range takes a comment side by side', { tag: '@slow' }, async ({
  page,
  app,
  program,
  scratch,
}) => {
  await openChange(
    { page, app, program, scratch },
    { 'src/prices.ts': PRICES },
    { 'docs/a.md': 'First\n', 'src/prices.ts': REPRICED, 'src/tax.ts': PRICES },
  );
  await expect(line(page, 'First')).toBeVisible();
  await page.keyboard.press('j');
  await expect(heading(page, 'src/prices.ts')).toBeFocused();
  await page.keyboard.press('k');
  await page.keyboard.press('v');
  await expect(button(page, '1 of 3 viewed')).toBeVisible();
  await expect(line(page, 'First')).toBeHidden();
  await page.keyboard.press('t');
  await page.keyboard.type('TAX\n');
  await expect(heading(page, 'src/tax.ts')).toBeFocused();

  await button(page, 'Fill the window').click();
  const inTree = page.getByRole('navigation', { name: 'Changed files' }).getByRole('button', { name: 'prices.ts' });
  await inTree.click();
  await expect(inTree).toHaveAttribute('aria-current', 'true');
  await button(page, 'Side by side').click();
  const prices = card(page, 'src/prices.ts');
  await expect(prices.getByRole('row').filter({ hasText: '= 999;' })).toContainText('= 10;');
  const number = (text) => prices.getByRole('cell', { name: text, exact: true }).last();
  await number('9').dragTo(number('11'));
  await page.getByRole('textbox', { name: 'Comment' }).fill('Too dear');
  await button(page, 'Add comment').click();
  await expect(prices.locator('[data-thread]')).toContainText('Too dear');
  await expect(inTree.getByRole('img', { name: 'Has open comments' })).toBeVisible();
  await button(page, 'Side by side').click();
  await expect(prices.locator('tr:has-text("price11 ") + tr [data-thread]')).toContainText('src/prices.ts:9');
});

test('a viewed mark goes when its file changes, and sending comments starts “since I last looked”', {
  tag: '@phone',
}, async ({ page, app, program, scratch, isMobile }) => {
  const { taskId, folder } = await openChange(
    { page, app, program, scratch },
    { 'README.md': 'hello\n' },
    { 'a.txt': 'one\ntwo\nthree\n', 'b.txt': 'other\n' },
  );
  await viewed(page, 'b.txt').click();
  await expect(button(page, '1 of 2 viewed')).toBeVisible();
  await page.reload();
  await expect(viewed(page, 'b.txt')).toBeChecked();
  writeFiles(folder, { 'b.txt': 'another\n' });
  await expect(heading(page, 'b.txt')).toContainText('Changed since you viewed it');
  await expect(viewed(page, 'b.txt')).not.toBeChecked();
  await expect(line(page, 'another')).toBeVisible();

  if (isMobile) await button(page, 'Comment on lines').click();
  await button(card(page, 'a.txt'), 'Comment on line 1').click();
  await button(card(page, 'a.txt'), 'Comment on line 2').click({ modifiers: isMobile ? [] : ['Shift'] });
  await page.getByRole('textbox', { name: 'Comment' }).fill('Count on');
  await button(page, 'Add comment').click();
  await expect(card(page, 'a.txt').locator('[data-thread]')).toContainText(/a\.txt:1.2/);
  await page.getByRole('button', { name: /^Send to/ }).click();
  await page.getByRole('dialog').getByRole('button', { name: /^Send/ }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await program.api.tasks.wait.query({ taskId });

  writeFiles(folder, { 'a.txt': 'one\ntwo\nthree\nfour\n' });
  await button(page, 'Show the file changed since you last looked').click();
  await expect.poll(listedPaths(page)).toEqual(['a.txt']);
  await expect(heading(page, 'a.txt')).toContainText('+1');
  await viewed(page, 'a.txt').click();
  await expect(page.getByText('Nothing new since you last looked')).toBeVisible();
});

test('an unsaved edit outlives a reload, and is combined with the agent’s without losing either', {
  tag: ['@both', '@slow-on-desktop'],
}, async ({ page, app, program, scratch }) => {
  const onWindows = (...lines) => `\uFEFF${lines.join('\r\n')}\r\n`;
  const { folder, read } = await openChange(
    { page, app, program, scratch },
    { 'README.md': 'hello\n' },
    { 'list.txt': onWindows('one', 'two', 'three', 'four') },
  );
  await chooseForFile(page, 'list.txt', 'Edit');
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type('mine ');
  await showPanel(page, 'Files');
  await expect(page.getByRole('region', { name: 'Unsaved edits' })).toContainText('list.txt');
  await page.reload();
  await showPanel(page, 'Changes');
  await expect(editor(page)).toContainText('mine one');

  writeFiles(folder, { 'list.txt': onWindows('one', 'two', 'three', 'theirs') });
  await expect(page.getByRole('alert').filter({ hasText: 'changed in the workspace' })).toBeVisible();
  await expect(button(page, 'Save')).toBeDisabled();
  await button(page, 'Combine').click();
  await button(page, 'Save').click();
  await expect(line(page, 'mine one')).toBeVisible();
  expect(read('list.txt')).toBe(onWindows('mine one', 'two', 'three', 'theirs'));
});

test('a hunk and a file are reverted, and what an editor would damage is refused', async ({
  page,
  app,
  program,
  scratch,
}) => {
  const { folder, read } = await openChange(
    { page, app, program, scratch },
    { 'prices.ts': PRICES },
    { 'prices.ts': REPRICED, 'data.bin': Buffer.from([1, 0, 2]), 'huge.lock': 'line\n'.repeat(300_000) },
  );
  await chooseForFile(page, 'data.bin', 'Edit');
  await expect(card(page, 'data.bin')).toContainText('data.bin is not UTF-8 text');
  await chooseForFile(page, 'huge.lock', 'Edit');
  await expect(card(page, 'huge.lock')).toContainText('larger than the limit of 1 MB');
  for (const path of ['data.bin', 'huge.lock']) rmSync(join(folder, path));
  await expect.poll(listedPaths(page)).toEqual(['prices.ts']);

  await chooseForFile(page, 'prices.ts', 'Edit');
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type('export ');
  await expect(editor(page)).toContainText('export const price10 ');
  await button(page, 'Discard').click();
  await button(page.getByRole('dialog'), 'Discard').click();

  await button(page, 'Revert this change…').first().click();
  await button(page, 'Revert').click();
  await expect(card(page, 'prices.ts').locator('mark')).toHaveText(['70', '777']);
  expect(read('prices.ts')).toBe(PRICES.replace('= 70;', '= 777;'));
  await chooseForFile(page, 'prices.ts', 'Revert file…');
  await button(page, 'Revert').click();
  await expect(page.getByText('No changes yet')).toBeVisible();
  expect(read('prices.ts')).toBe(PRICES);
});
