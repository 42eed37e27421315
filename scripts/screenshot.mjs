// Retakes the README's picture from the built product: the demo task's proof on a desktop, and its first turn's result on a phone.
import { chromium } from '@playwright/test';
import { findChromium, screens } from '../e2e/support/chromium.js';
import { Program } from '../test/support/program.js';
import { Scratch } from '../test/support/scratch.js';

const scratch = new Scratch();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const program = await (await Program.create(scratch)).serve();
  const desktop = await (await browser.newContext({ viewport: { width: 1280, height: 844 } })).newPage();
  const account = { name: 'You', email: 'you@example.com', password: 'a long password' };
  await desktop.request.post(`${program.url}/auth/claim`, {
    data: { ...account, token: new URL(program.ownerLink).hash.slice(1) },
  });
  const storageState = await desktop.context().storageState();
  const phone = await (await browser.newContext({ ...screens.phone, colorScheme: 'dark', storageState })).newPage();

  await desktop.goto(program.url);
  await desktop.getByRole('button', { name: 'Run the demo' }).click();
  await desktop.getByText('Red → green').waitFor({ timeout: 60_000 });
  await desktop.mouse.move(0, 0);
  const pictures = [await desktop.screenshot({ animations: 'disabled' })];

  await phone.goto(desktop.url());
  await phone.getByRole('region', { name: 'Result of this turn' }).waitFor();
  await phone.getByRole('log').press('Home');
  const caught = phone.getByRole('region', { name: 'Result of an earlier turn' });
  await caught.waitFor();
  await phone.addStyleTag({ content: '* { outline: none !important }' });
  await caught.evaluate((card) => card.scrollIntoView({ block: 'center' }));
  pictures.push(await phone.screenshot({ animations: 'disabled' }));

  const frame = await browser.newPage({ viewport: { width: 1760, height: 896 } });
  const style = 'border-radius:14px;border:1px solid #d3d4db';
  const images = pictures.map(
    (picture) => `<img style="${style}" src="data:image/png;base64,${picture.toString('base64')}">`,
  );
  await frame.setContent(`<body style="margin:24px;display:flex;justify-content:space-between">${images.join('')}`);
  await frame.screenshot({ path: 'docs/screenshot.png', omitBackground: true });
} finally {
  await browser.close();
  await scratch.remove();
}
