import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { button, test } from './support/fixtures.js';

const region = (within, name) => within.getByRole('region', { name, exact: true });

const cart = (total) => `exports.total = (prices) => ${total};\n`;
const cartTest = (name, prices, total) =>
  `require('node:test')('${name}', () => require('node:assert').equal(require('./cart.js').total([${prices}]), ${total}));\n`;

const site = {
  'package.json': '{"scripts": {"test": "node --test"}}',
  '.gitignore': 'node_modules\n',
  '.npmrc': 'offline=true\nupdate-notifier=false\n',
  'cart.js': cart('prices[0]'),
  'one.test.js': cartTest('one price', [2], 2),
};

test('a newcomer accepts what New task proposes, and that task is proven by it', { tag: '@phone' }, async ({
  page,
  app,
  agent,
  program,
  scratch,
}) => {
  await app.open();
  await button(page, 'New task').click();
  await page.getByLabel('What should the agent do?').fill('Add up the prices');
  await page.getByLabel('Repository', { exact: true }).fill(scratch.repository(site, 'site'));
  await page.getByLabel('Agent', { exact: true }).selectOption(agent.id);
  const proposal = region(page, 'Proposed for site');
  await expect(proposal).toContainText(/Set-up.*npm install.*Checks.*npm test/s);
  await button(proposal, 'Accept').dblclick();
  await expect(page.getByText('run too: npm test.')).toBeVisible();
  await button(page, 'Start task').click();

  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, {
    'cart.js': cart('prices.reduce((a, b) => a + b)'),
    'two.test.js': cartTest('two prices', [2, 3], 5),
  });
  turn.end();
  const [{ id: taskId }] = (await program.api.tasks.list.query({})).items;
  expect((await program.api.tasks.wait.query({ taskId })).outcome).toBe('verified');
  const { checks } = await program.api.proof.receipt.query({ taskId });
  expect(checks).toMatchObject([{ ranIn: 'clean', withoutChange: { status: 'failed' } }]);
});

test('Settings adds a repository, switches it to a clean checkout, and takes hidden tests', async ({
  page,
  app,
  program,
  scratch,
}) => {
  const path = scratch.repository({ 'package.json': '{}' }, 'site');
  await app.open('/settings');
  await button(page, 'Add repository').click();
  await page.getByLabel('Path').fill(path);
  await page.keyboard.press('Enter');
  await expect(region(page, 'No tests were found in site')).toContainText('package.json has no test script');

  await button(page, 'Set up site').click();
  await page.getByLabel('Where checks run').selectOption('workspace');
  await page.getByLabel('Test paths').fill('qa/\n!qa/tool.js');
  await button(page, 'Save').click();
  await button(page, 'Use a clean checkout').click();
  await expect(region(page, 'Proposed for site')).toBeHidden();
  expect((await program.api.proposals.get.query({ path })).repository).toMatchObject({
    checksIn: 'clean',
    testPaths: ['qa/', '!qa/tool.js'],
    setupCommand: expect.stringContaining('npm install'),
  });

  await button(page, 'Add a check').click();
  await page.getByLabel('Command', { exact: true }).fill('node --test');
  const choose = (name, text) =>
    page.locator('[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  await choose('large.js', 'x'.repeat(300_000));
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(
    'large.js is larger than the limit of 256 kB',
  );
  await choose('secret.js', 'a secret');
  await expect(page.getByRole('note')).toContainText('not secret');
  await page.getByLabel('Path of secret.js').fill('qa/secret.test.js');
  await button(page, 'Save check').click();

  await button(page, 'Edit node --test').click();
  await expect(page.getByRole('dialog')).toContainText('qa/secret.test.js');
  await page.getByLabel('Name (optional)').fill('Secret');
  await button(page, 'Save check').click();
  await expect(region(page, 'Checks of site')).toContainText(/Secret.*1 hidden file/);
});
