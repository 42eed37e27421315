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

test('a refusal of the server is in Chinese', async ({ page, app, program }) => {
  const task = await app.create();
  await program.api.tasks.wait.query({ taskId: task.id });
  await app.open();
  await page.route('**/trpc/tasks.archive*', async (route) => {
    await program.api.tasks.delete.mutate({ taskId: task.id });
    await route.continue();
  });
  await button(page, '任务操作').click();
  await page.getByRole('menuitem', { name: '归档' }).click();
  await expect(page.getByRole('region', { name: '通知' })).toHaveText(`没有任务 ${task.id}。它可能已被删除。`);
});

test('each way to refuse a field puts a Chinese sentence beside it', { tag: '@slow' }, async ({ page, app }) => {
  const field = (label) => page.getByLabel(label, { exact: true });
  const submit = () => page.locator('button[type=submit]').click();

  await test.step('by a rule of the control', async () => {
    await app.open('/runs/new');
    await submit();
    await expect(field('名称')).toBeFocused();
    await expect(field('名称')).toHaveAccessibleDescription('此项不能为空。');
    await button(page, '填入示例').click();
    await expect(field('名称')).toHaveAccessibleDescription('');
  });

  await test.step('by the server, whose message is a library’s', async () => {
    await field('工作区').fill(app.repository);
    await page.getByRole('combobox', { name: '运行方式', exact: true }).selectOption('cron');
    await field('Cron 表达式').fill('61 * * * *');
    await submit();
    await expect(field('Cron 表达式')).toHaveAccessibleDescription(/^此项的每个数字都必须在其范围内/);
    await expect(page.getByRole('main').getByRole('alert')).toHaveCount(1);
  });

  await test.step('by the form itself', async () => {
    await app.open('/settings/connections');
    await button(page, '添加平台').click();
    await field('地址').fill('ftp://git.example.com');
    await page.locator('input[name=token]').fill('secret');
    await submit();
    await expect(field('地址')).toHaveAccessibleDescription(/https:\/\/git\.example\.com.*。$/);
  });
});

test.describe('in Tokyo', () => {
  test.use({ locale: 'en-US', timezoneId: 'Asia/Tokyo' });

  test('a refused field has a sentence beside it, with the local time', { tag: '@both' }, async ({
    page,
    app,
    agent,
  }) => {
    await app.open('/runs/new');
    await page.getByLabel('Name').fill('Upkeep');
    await page.getByLabel('Goal').fill('Keep it tidy');
    await page.getByLabel('Workspace').fill(app.repository);
    await page.getByLabel('Prompt').fill('Tidy up');
    await page.getByRole('group', { name: 'Node 1' }).getByLabel('Agent').selectOption(agent.id);
    await page.getByRole('combobox', { name: 'Runs' }).selectOption('once');
    await page.getByLabel('Time', { exact: true }).fill('2099-03-04T09:30');
    const expiry = page.getByLabel('Expires');
    await expiry.fill('2099-03-01T09:00');
    await page.locator('button[type=submit]').click();

    await expect(expiry).toBeFocused();
    await expect(expiry).toHaveAccessibleDescription(
      /^This must follow the first slot, which is Mar 4, 2099, 9:30\sAM\./,
    );
    await expect(page.getByRole('main').getByRole('alert')).toHaveCount(1);
    await expect(page.getByRole('main')).not.toContainText('expiresAt');
  });
});
