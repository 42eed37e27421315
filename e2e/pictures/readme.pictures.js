// The README's picture: the demo task's proof on a desktop, and its first turn's result on a phone.
import { expect } from '@playwright/test';
import { screens } from '../support/chromium.js';
import { button, testWithOwnServer as test, transcript } from '../support/fixtures.js';
import { takePicture } from './take-picture.js';

const MARGIN = 24;
const { width: phoneWidth, height } = screens.phone.viewport;
const { width: desktopWidth } = screens.desktop.viewport;

test.use({ viewport: { width: desktopWidth, height } });

async function saveSideBySide(browser, pictures) {
  const viewport = { width: desktopWidth + phoneWidth + 3 * MARGIN, height: height + 2 * MARGIN };
  const frame = await browser.newPage({ viewport });
  const style = 'border-radius: 14px; outline: 1px solid #d3d4db';
  const images = pictures.map(
    (picture) => `<img style="${style}" src="data:image/png;base64,${picture.toString('base64')}">`,
  );
  await frame.setContent(`<body style="margin: ${MARGIN}px; display: flex; gap: ${MARGIN}px">${images.join('')}`);
  await frame.screenshot({ path: 'docs/screenshot.png', omitBackground: true });
}

test('the demo, on a desktop and on a phone', async ({ page, browser, program }) => {
  const account = { name: 'You', email: 'you@example.com', password: 'a long password' };
  const token = new URL(program.ownerLink).hash.slice(1);
  await page.request.post(`${program.url}/auth/claim`, { data: { ...account, token } });
  await page.goto(program.url);
  await button(page, 'Run the demo').click();
  await expect(page.getByText('Red → green')).toBeVisible();
  const onDesktop = await takePicture(page);

  const storageState = await page.context().storageState();
  const phone = await browser.newPage({ ...screens.phone, colorScheme: 'dark', storageState });
  await phone.goto(page.url());
  await expect(phone.getByRole('region', { name: 'Result of this turn' })).toBeVisible();
  // Rows that are measured on the way up can end the scroll early.
  await expect(async () => {
    await transcript(phone).press('Home');
    await expect(transcript(phone)).toHaveJSProperty('scrollTop', 0, { timeout: 3000 });
  }).toPass();
  const caught = phone.getByRole('region', { name: 'Result of an earlier turn' });
  await caught.evaluate((card) => card.scrollIntoView({ block: 'center' }));
  await expect(caught).toBeInViewport();
  await saveSideBySide(browser, [onDesktop, await takePicture(phone)]);
});
