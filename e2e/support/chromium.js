import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

export function findChromium() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which.sync(name, { nothrow: true }));
  return [...onPath, chromium.executablePath()].find((path) => path && existsSync(path));
}

export const screens = {
  desktop: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
};
