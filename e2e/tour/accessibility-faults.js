import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. Only the faults leave it: axe's whole report is slow to pass on. */
async function seriousFaults({ scope, runOnly }) {
  const { violations } = await window.axe.run(scope, { runOnly, resultTypes: ['violations'] });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`));
}

/** What axe finds within a selector, by all its rules or by the named ones. */
export async function accessibilityFaults(page, scope, runOnly) {
  // Loading axe costs more than running it, so it is loaded once for each document.
  if (await page.evaluate(() => !window.axe)) await page.evaluate(AXE);
  return page.evaluate(seriousFaults, { scope, runOnly });
}
