import { expect } from '@playwright/test';
import { SCRIPT_BUDGET_KB, scriptsAmong } from './support/fetched-scripts.js';
import { test } from './support/fixtures.js';

const languages = [
  { locale: 'en-US', message: 'Message', noChanges: 'No changes yet', foreign: '还没有变更' },
  { locale: 'zh-CN', message: '消息', noChanges: '还没有变更', foreign: 'No changes yet' },
];

for (const { locale, message, noChanges, foreign } of languages) {
  test.describe(locale, () => {
    test.use({ locale });

    test('the task page stays within its budget for scripts, and then asks for nothing', {
      tag: ['@both', '@slow-on-desktop'],
    }, async ({ page, app, isMobile }) => {
      const requested = [];
      page.on('request', (request) => requested.push(new URL(request.url()).pathname));
      await page.clock.install();
      await app.openTask();
      await expect(page.locator('.markdown')).toBeVisible();
      await expect(page.getByRole('textbox', { name: message })).toBeEditable();
      if (!isMobile) await expect(page.getByText(noChanges)).toBeVisible();
      const { scripts, kilobytes } = scriptsAmong(requested);
      console.log(`Task page scripts in ${locale}: ${kilobytes.toFixed(1)} kB gzipped`);
      expect(kilobytes).toBeLessThanOrEqual(SCRIPT_BUDGET_KB);
      const holding = (text) => scripts.filter((script) => script.includes(text)).length;
      expect([holding(noChanges), holding(foreign)]).toEqual([1, 0]);

      // The page's last reads may still be on their way. One that polled would never have a quiet minute.
      await expect(async () => {
        requested.length = 0;
        for (let seconds = 0; seconds < 63; seconds += 3) await page.clock.runFor(3000);
        expect(requested).toEqual([]);
      }).toPass({ timeout: 60_000 });
    });
  });
}
