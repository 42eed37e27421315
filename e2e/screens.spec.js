import { expect } from '@playwright/test';
import { test, testWithOwnServer } from './support/fixtures.js';
import { hostShop } from './support/hosted-shop.js';
import { PROXY_HOST } from './support/proxy.js';
import { forges, intake, pullRequest, repositories } from './tour/delivery-legs.js';
import { asViewer, firstVisit, links } from './tour/entry-legs.js';
import { furnish } from './tour/furnish.js';
import { preview } from './tour/preview-leg.js';
import { otherShapes, runs, settings, usage, workflows } from './tour/project-legs.js';
import { race } from './tour/race-leg.js';
import { review } from './tour/review-leg.js';
import { runners } from './tour/runners-leg.js';
import { sandbox } from './tour/sandbox-leg.js';
import { board, chat, lostWorkspace, offline, proof, workspace } from './tour/task-legs.js';
import { Tour } from './tour/tour.js';

const legs = [
  ...[board, chat, workspace, proof, lostWorkspace, offline],
  ...[preview, review, race],
  ...[runs, usage, workflows, settings, runners, sandbox, otherShapes],
  ...[links, asViewer],
];

test.use({ actionTimeout: 30_000 });

testWithOwnServer(
  'every screen is accessible in both themes, and fits a phone and a finger',
  { tag: ['@screens', '@both', '@slow-on-desktop'] },
  async ({ page, program, scratch, isMobile }) => {
    test.setTimeout(20 * 60_000);
    const dialogs = [];
    page.on('dialog', (dialog) => dialogs.push(dialog.message()) && dialog.accept());
    // A link has a QR code only if another device could open it.
    await program.kill('SIGTERM');
    await program.serve('--public-url', `http://${PROXY_HOST}:${new URL(program.url).port}`);
    const tour = await Tour.start(page, program.url, isMobile);
    const scene = { tour, page, program, scratch, api: program.api, isPhone: isMobile };

    await firstVisit(scene);
    Object.assign(scene, await furnish(program, scratch));
    try {
      for (const leg of legs) await test.step(leg.name, () => leg(scene));
    } finally {
      // A leg that gets stuck must not hide what the minutes before it found.
      expect.soft(tour.report()).toEqual([]);
    }
    expect(dialogs, 'markup that ran').toEqual([]);
  },
);

testWithOwnServer(
  'so is every screen that needs a forge',
  { tag: ['@screens', '@both', '@slow-on-desktop'] },
  async ({ page, program, scratch, agent, signIn, isMobile }) => {
    test.setTimeout(10 * 60_000);
    const dialogs = [];
    page.on('dialog', (dialog) => dialogs.push(dialog.message()) && dialog.accept());
    await signIn(page.context());
    const tour = await Tour.start(page, program.url, isMobile);
    const shop = await hostShop(program, scratch, agent);
    const scene = { tour, page, shop, agent, api: program.api, isPhone: isMobile };

    for (const leg of [pullRequest, forges, repositories, intake]) await test.step(leg.name, () => leg(scene));

    expect(tour.listFaults()).toEqual([]);
    expect(dialogs, 'markup that ran').toEqual([]);
  },
);

test('the tour notices each kind of fault', { tag: '@screens' }, async ({ page }) => {
  const themesPerStop = 2;
  const tour = await Tour.start(page, '', true, themesPerStop);
  await page.setContent(`<html lang="en"><title>Faults</title><meta name="viewport" content="width=device-width">
    <button style="width: 44px; height: 43px">Low</button>
    <div style="overflow: hidden"><p style="width: 400px">Wide</p></div>
    <p style="color-scheme: light dark; background: #fff; color: light-dark(#000, #eee)">Pale in the dark</p>`);
  await tour.stop('planted', 'Wide');
  const report = tour.report().join('\n');
  for (const fault of [/small target.*Low/, /sideways.*Wide/, /color-contrast.*#eee/, /not visited: \/tasks\/\[id]/])
    expect(report).toMatch(fault);
});
