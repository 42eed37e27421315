import { expect } from '@playwright/test';
import { button, test } from './support/fixtures.js';

test.use({ locale: 'zh-CN' });

const heading = (page) => page.getByRole('heading', { level: 1 });

test('the language follows the browser until one is chosen, and the choice is kept', async ({ page, app }) => {
  await app.open('/settings/account');
  await expect(heading(page)).toHaveText('设置');
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await page.getByRole('combobox', { name: '语言' }).selectOption('English');
  await expect(heading(page)).toHaveText('Settings');
  await page.reload();
  await expect(heading(page)).toHaveText('Settings');
  await expect(page.locator('html')).toHaveAttribute('lang', 'en');
  await page.getByRole('combobox', { name: 'Language' }).selectOption('Match the browser');
  await expect(heading(page)).toHaveText('设置');
});

test('dates and notices are in Chinese', { tag: '@phone' }, async ({ page, app, program }) => {
  await program.api.tasks.wait.query({ taskId: (await app.create()).id });
  await page.clock.setFixedTime(Date.now() + 3.2 * 3_600_000);
  await app.open();
  await expect(page.locator('main time')).toHaveText('3小时前');
  await expect(page.locator('main time')).toHaveAttribute('title', /^\d{4}年\d+月\d+日/);
  await button(page, '任务操作').click();
  await page.getByRole('menuitem', { name: '归档' }).click();
  await expect(page.getByRole('region', { name: '通知' })).toHaveText('任务已归档');
});
