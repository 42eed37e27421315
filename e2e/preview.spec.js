import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { headingModule, VITE_PREVIEW_COMMAND, viteRepository } from '../test/support/vite-app.js';
import { button, showPanel, test } from './support/fixtures.js';

const appIn = (page) => page.frameLocator('iframe[title="The app"]');
const address = (page) => page.getByRole('textbox', { name: 'Address' });

async function choose(page, item) {
  await button(page, 'Preview actions').click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('two devices watch one Vite app reload, and its scripts cannot displace a sign-in', async ({
  page,
  other,
  app,
  program,
  scratch,
}) => {
  const both = (check) => Promise.all([page, other].map(check));
  const path = await viteRepository(program, scratch, { previewCommand: '' });
  const { taskId } = await app.openTask({ repositories: [{ path }] });
  await other.goto(page.url());
  await both((device) => showPanel(device, 'Preview'));

  const command = page.getByRole('textbox', { name: 'Preview command' });
  await expect(command).toHaveValue(VITE_PREVIEW_COMMAND);
  await command.fill('npm run serve');
  await button(page, 'Save and start').click();
  await both((device) => expect(device.getByText('exited with code 1 before it listened')).toBeVisible());
  await expect(page.getByRole('region', { name: 'Preview log' })).toContainText('Missing script');
  await button(page, 'Edit command…').click();
  await button(page, 'Use the suggested command').click();
  await button(page, 'Save and start').click();
  await both((device) => expect(appIn(device).getByRole('heading')).toHaveText('The shop'));

  await button(appIn(page), 'In the cart: 0').click();
  const { workspace } = await program.api.tasks.get.query({ taskId });
  writeFiles(workspace.paths[0], { 'src/heading.js': headingModule('The new shop') });
  await both((device) => expect(appIn(device).getByRole('heading')).toHaveText('The new shop'));
  await expect(button(appIn(page), 'In the cart: 1')).toBeVisible();

  const inApp = (run) => appIn(page).locator('body').evaluate(run);
  await button(page, 'Desktop width').click();
  await expect.poll(() => inApp(() => innerWidth)).toBe(1280);
  await button(page, 'Desktop width').click();
  await appIn(page).getByRole('link', { name: 'Check out' }).click();
  await expect(address(page)).toHaveValue('/checkout');
  await address(page).fill('cart?step=2');
  await address(page).press('Enter');
  await expect(button(appIn(page), 'In the cart: 0')).toBeVisible();
  const [tab] = await Promise.all([page.context().waitForEvent('page'), button(page, 'Open in a new tab').click()]);
  await expect(tab.getByRole('heading')).toHaveText('The new shop');
  await expect(tab).toHaveURL(/\/cart\?step=2$/);
  await tab.close();

  const seenByApp = await inApp(() => {
    // biome-ignore lint/suspicious/noDocumentCookie: this is what an app would do
    for (const path of ['/', '/trpc']) document.cookie = `taskproof_sign_in=planted; path=${path}`;
    return document.cookie;
  });
  expect(seenByApp).toBe('');
  await page.reload();
  await expect(appIn(page).getByRole('heading')).toHaveText('The new shop');
  await expect(address(page)).toHaveValue('/cart?step=2');

  await choose(other, 'Show log');
  await expect(other.getByRole('region', { name: 'Preview log' })).toContainText('hmr update');
  await choose(other, 'Stop');
  await both((device) => expect(button(device, 'Start preview')).toBeVisible());
});
