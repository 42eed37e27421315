import { expect } from '@playwright/test';
import { button, test, transcript } from './support/fixtures.js';

/** Stops the page's clock and its animations during the steps, so that no time passes however slow the machine is. */
async function inOneMoment(page, steps) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Animation.setPlaybackRate', { playbackRate: 0 });
  await page.evaluate(() => {
    const moment = performance.now();
    performance.now = () => moment;
  });
  await steps();
  await page.evaluate(() => delete performance.now);
  await devtools.send('Animation.setPlaybackRate', { playbackRate: 1 });
}

/** Taps a control, and the same spot again as soon as the page has put a control of the same name in its place. */
async function tapTwice(page, control) {
  // A new request takes no taps at first. Playwright's own waiting would scroll it away from where the next one comes.
  await expect(control).toHaveCSS('pointer-events', 'auto');
  const first = await control.elementHandle();
  const { x, y, width, height } = await first.boundingBox();
  const spot = { x: x + width / 2, y: y + height / 2 };
  await inOneMoment(page, async () => {
    await page.touchscreen.tap(spot.x, spot.y);
    await page.waitForFunction(
      ([old, { x, y }]) =>
        [...document.querySelectorAll('button')].some((other) => {
          const { left, right, top, bottom } = other.getBoundingClientRect();
          const isThere = left < x && x < right && top < y && y < bottom;
          return isThere && other !== old && other.ariaLabel === old.ariaLabel && other.textContent === old.textContent;
        }),
      [first, spot],
    );
    await page.touchscreen.tap(spot.x, spot.y);
  });
}

test.use({ hasTouch: true, viewport: { width: 360, height: 640 } });

test('a second tap does not hit what took the first one’s place', { tag: '@phone' }, async ({
  page,
  app,
  agent,
  program,
}) => {
  const { id: taskId } = await app.create({ agentId: agent.id });
  const turn = await agent.nextTurn();
  turn.say('A paragraph.\n\n'.repeat(30));
  for (const text of ['One', 'Two', 'Three']) await program.api.chat.send.mutate({ taskId, text });
  await app.open(`/tasks/${taskId}`);
  const queued = page.getByRole('region', { name: 'Queue' }).getByRole('listitem');
  await expect(queued).toHaveCount(3);

  // The list stands on the composer, so the row above comes down into the place of the last.
  await queued.last().scrollIntoViewIfNeeded();
  await tapTwice(page, button(queued.last(), 'Remove from queue'));
  await button(page, 'Put back').click();
  await expect(queued).toHaveText(['One', 'Two', 'Three']);

  const script = { rawInput: { command: 'echo step\n'.repeat(40) } };
  const second = turn.ask('npm test', script).then(() => turn.ask('rm -rf build', script));
  const request = transcript(page).getByRole('region', { name: 'Permission needed' });
  await expect(button(request, 'Yes')).toBeInViewport();
  await expect(request.getByText('npm test')).toBeInViewport({ ratio: 1 });
  await tapTwice(page, button(request, 'Yes'));
  await expect(request).toContainText('rm -rf build');
  await button(request, 'No').click();
  // The test agent's option for "No" has this id.
  expect(await second).toEqual({ outcome: 'selected', optionId: 'allow' });
});
