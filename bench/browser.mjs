import { chromium } from '@playwright/test';
import { findChromium, screens } from '../e2e/support/chromium.js';

const owner = { name: 'Owner', email: 'owner@example.com', password: 'a long password' };

/** A page of a browser of its own, signed in as the program's owner. */
export async function openPage(scratch, program, screen) {
  const browser = await chromium.launch({ executablePath: findChromium(), handleSIGTERM: false });
  scratch.cleanups.push(() => browser.close());
  const page = await browser.newPage({ ...screens[screen], locale: 'en-US' });
  const token = new URL(program.ownerLink).hash.slice(1);
  await page.request.post(`${program.url}/auth/claim`, { data: { ...owner, token }, failOnStatusCode: true });
  return page;
}

/** Runs in the page: resolves with the time since the navigation began, once the element has been painted. */
export const paintedAt = (selector) =>
  new Promise((resolve) => {
    const look = () =>
      requestAnimationFrame(() =>
        document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : look(),
      );
    look();
  });
