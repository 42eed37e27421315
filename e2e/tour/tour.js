import { join } from 'node:path';
import { expect } from '@playwright/test';
import { pageRoutes } from '../../test/support/page-routes.js';
import { button } from '../support/fixtures.js';
import { accessibilityFaults } from './accessibility-faults.js';
import { layoutFaults } from './layout-faults.js';

/** With this folder named, each stop leaves a picture in it. */
const { SCREENSHOTS } = process.env;

/** `THEMES=alternate` checks each stop in one theme, and the next stop in the other. */
const THEMES_PER_STOP = process.env.THEMES === 'alternate' ? 1 : 2;

const POPUPS = '[role=dialog], [role=menu]';
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** A fade would be measured as poor contrast. */
function stopMotion() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('*, ::before, ::after { animation: none !important; transition: none !important }');
  document.adoptedStyleSheets = [sheet];
}

/** Visits one screen after another, and collects their layout and accessibility faults. Each visit is a "stop". */
export class Tour {
  /** The stops at which each fault was seen. */
  faults = new Map();
  paths = new Set();
  stops = 0;

  static async start(page, url, isPhone, themesPerStop = THEMES_PER_STOP) {
    await page.addInitScript(stopMotion);
    if (isPhone) await page.setViewportSize({ width: 360, height: 740 });
    return Object.assign(new Tour(), { page, url, isPhone, themesPerStop });
  }

  open = (path) => this.page.goto(this.url + path);

  /**
   * Checks the current screen. `readyWhen` is the text or locator whose appearance shows that the screen has loaded.
   */
  async stop(name, readyWhen) {
    const { page, isPhone } = this;
    const shown = typeof readyWhen === 'string' ? page.getByText(readyWhen) : readyWhen;
    await expect(shown.filter({ visible: true }).first(), name).toBeVisible();
    await expect(page.locator('[role=status].animate-appear-late:visible'), `${name} has loaded`).toHaveCount(0);
    this.paths.add(new URL(page.url()).pathname);
    const file = `${isPhone ? 'phone' : 'desktop'}-${String(++this.stops).padStart(3, '0')}-${name.replace(/\W+/g, '-')}`;

    const found = await page.evaluate(layoutFaults, isPhone);
    // What lies beneath a dialog or a menu has had a stop of its own.
    const scope = (await page.locator(POPUPS).count()) > 0 ? POPUPS : 'html';
    // Only colours differ between the themes, so the second needs only the rules about them.
    const schemes = this.stops % 2 ? ['light', 'dark'] : ['dark', 'light'];
    for (const colorScheme of schemes.slice(0, this.themesPerStop)) {
      await page.emulateMedia({ colorScheme });
      const isFirst = colorScheme === schemes[0];
      if (SCREENSHOTS && isFirst) await page.screenshot({ path: join(SCREENSHOTS, `${file}.png`) });
      found.push(...(await accessibilityFaults(page, scope, isFirst ? undefined : COLOUR_RULES)));
    }
    for (const fault of new Set(found)) this.faults.set(fault, [...(this.faults.get(fault) ?? []), name]);
  }

  /** Opens a dialog by a button's name or by a locator, stops there, and closes it. */
  async dialog(opener, readyWhen) {
    const dialog = this.page.getByRole('dialog');
    await (typeof opener === 'string' ? button(this.page, opener).first() : opener).click();
    await this.stop(
      await dialog.getByRole('heading').first().textContent(),
      readyWhen ? dialog.getByText(readyWhen) : dialog,
    );
    await button(dialog, 'Close').last().click();
    await expect(dialog).toBeHidden();
  }

  /** Stops at a button's menu, and then at the dialog of each of the named items. */
  async menu(name, ...items) {
    const { page } = this;
    const trigger = button(page, name).first();
    await trigger.click();
    await this.stop(`${name} menu`, page.getByRole('menu'));
    await page.keyboard.press('Escape');
    await expect(page.getByRole('menu')).toBeHidden();
    for (const item of items) {
      await trigger.click();
      await this.dialog(page.getByRole('menuitem', { name: item }));
    }
  }

  listFaults = () => [...this.faults].map(([fault, stops]) => `${fault} (at ${stops.join('; ')})`);

  /** For a tour that should have been to every page. */
  report() {
    const isVisited = (route) =>
      [...this.paths].some((path) => new RegExp(`^${route.replace(/\[\w+\]/g, '[^/]+')}$`).test(path));
    return [
      ...this.listFaults(),
      ...pageRoutes.filter((route) => !isVisited(route)).map((route) => `not visited: ${route}`),
    ];
  }
}
