import { expect } from '@playwright/test';
import { TestForge } from '../test/forges/support/forge.js';
import { writeFiles } from '../test/support/scratch.js';
import { button, showPanel, test } from './support/fixtures.js';
import { layoutFaults } from './tour/layout-faults.js';

const cart = (sum) =>
  `export function total(items) {\n  const prices = items.map((item) => item.price);\n  ${sum}\n}\n`;
const SUM = 'return Math.round(prices.reduce((a, b) => a + b, 0));';
const MARKUP = 'Looks good. <img src=x onerror=alert(1)> ![chart](x.png)';

test('review threads and a CI failure reach the agent, and a reply goes back', { tag: '@phone' }, async ({
  page,
  app,
  program: { api },
  scratch,
  agent,
  isMobile,
}) => {
  const forge = await TestForge.start(scratch, 'github');
  await forge.addTo(api);
  const hosted = await forge.createRepository({ 'cart.js': cart('return 0;'), 'README.md': 'A shop\n' });
  const repositories = [{ path: await hosted.clone(scratch) }];
  const { id: taskId } = await app.create({ title: 'Add up the cart', agentId: agent.id, repositories });
  const work = await agent.nextTurn();
  writeFiles(work.peer.cwd, { 'cart.js': cart(SUM), 'README.md': 'A shop with a crat\n' });
  work.say('The cart adds up now.').end();
  await api.tasks.wait.query({ taskId });
  await api.pullRequests.open.mutate({ taskId });
  const [{ number, commit }] = await hosted.pulls();
  const refresh = () => api.pullRequests.refresh.mutate({ taskId });
  await app.open(`/tasks/${taskId}`);
  await showPanel(page, 'Changes');

  await hosted.review(number, {
    body: MARKUP,
    comments: [
      { file: 'cart.js', line: 3, body: 'Why round to whole units? Prices have cents.' },
      { file: 'README.md', line: 1, body: 'A typo.' },
    ],
  });
  await refresh();
  const thread = (name, within = page) => within.getByRole('article', { name });
  const listed = page.getByRole('region', { name: 'Review comments without a line here' });
  const onSum = thread('cart.js:3');
  await expect(page.getByRole('heading', { name: '3 open threads' })).toBeVisible();
  await expect(page.locator('tr', { hasText: SUM }).locator('+ tr')).toContainText('Prices have cents.');
  await expect(thread('On the pull request', listed).getByText(MARKUP)).toBeVisible();

  for (let press = 0; press < 3; press++) await button(page, 'Go to the next open thread').click();
  await expect(onSum).toBeInViewport({ ratio: 0.9 });
  await onSum.getByRole('checkbox', { name: 'For the agent' }).check();
  await thread('README.md:1').getByRole('checkbox').check();
  await button(page, 'Send 2 to the agent').click();
  const fix = await agent.nextTurn();
  expect(fix.text).toContain('> cart.js:3\n');
  expect(fix.text).not.toContain('Looks good');
  await expect(onSum.getByText('Sent', { exact: true })).toBeVisible();
  writeFiles(work.peer.cwd, {
    'cart.js': `// Prices are in cents.\n${cart(SUM)}`,
    'README.md': 'A shop with a cart\n',
  });
  fix.say('Reply 1: Prices are in cents already. A comment says so now.\nReply 2: Mended.').end();
  // One line was rewritten, and the other has only moved.
  await expect(thread('README.md:1', listed)).toContainText('+A shop with a crat');
  await expect(page.locator('tr', { hasText: SUM }).locator('+ tr')).toContainText('A comment says so now.');

  const locked = forge.intercept(/^POST .*\/replies$/, {
    status: 422,
    body: { message: 'The conversation is locked' },
  });
  await button(onSum, 'Use as reply').click();
  await expect(onSum.getByRole('textbox')).toHaveValue('Prices are in cents already. A comment says so now.');
  await button(onSum, 'Post reply').click();
  await expect(onSum.getByRole('alert')).toContainText('The conversation is locked');
  expect(await page.evaluate(layoutFaults, isMobile)).toEqual([]);
  await button(onSum, 'Take back').click();
  await expect(onSum.getByRole('textbox')).toHaveValue(/^Prices are in cents already/);
  locked.release();
  await button(onSum, 'Post reply').click();
  await expect(onSum.getByRole('link')).toHaveCount(2);
  expect((await hosted.comments(number)).filter(({ author }) => author === forge.bot.login)).toHaveLength(1);

  await api.pullRequests.open.mutate({ taskId });
  const [pushed] = await hosted.pulls();
  expect(pushed.commit).not.toBe(commit);
  hosted.repository.model.pull(number).threads[1].isResolved = true;
  await hosted.setStatus(pushed.commit, { name: 'lint', state: 'failure', log: 'cart.js:4 names are too short' });
  await refresh();
  await expect(thread('README.md:1', listed).getByRole('button')).toHaveText(/Outdated\s*Resolved/);
  await showPanel(page, 'Proof');
  const findings = page.getByRole('region', { name: 'Findings' });
  await expect(findings).toContainText(/A CI job failed.*lint.*names are too short/s);
  await findings.getByRole('button', { name: /^Send/ }).click();
  expect((await agent.nextTurn()).text).toContain('> Job: lint\n> cart.js:4 names are too short');
});
