import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

const onPath = (name) => which.sync(name, { nothrow: true });

export function findChromium() {
  const candidates = [...['chromium', 'chromium-browser', 'google-chrome'].map(onPath), chromium.executablePath()];
  return candidates.find((path) => path && existsSync(path));
}

/** Chromium without the browser's own interface. It opens a page for half the work, but shows no notifications. */
export const findHeadlessShell = () => onPath('chromium-headless-shell');

export const screens = {
  desktop: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
};
