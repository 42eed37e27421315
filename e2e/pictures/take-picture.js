import { tmpdir } from 'node:os';
import { expect } from '@playwright/test';

/** An element's text, with that of its fields. */
function textWithin(element) {
  const values = [...element.querySelectorAll('input, textarea')].map((field) => field.value);
  // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered can be in a picture
  return [element.innerText, ...values].join('\n');
}

/** Highlighting and a list's layout follow their text by a moment, and no event says when they are done. */
const SETTLING_MS = 1500;

/**
 * A picture of the page or of one `part` of it, cut off at `height`. It fails if it would show a folder of the machine
 * that takes it.
 */
export async function takePicture(page, { path, part = page.locator('body'), height } = {}) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.activeElement?.blur());
  await page.waitForTimeout(SETTLING_MS);
  const text = await part.evaluate(textWithin);
  for (const folder of [tmpdir(), process.cwd()]) expect(text).not.toContain(`${folder}/`);
  const box = await part.boundingBox();
  return page.screenshot({ path, clip: { ...box, height: height ?? box.height }, animations: 'disabled' });
}
