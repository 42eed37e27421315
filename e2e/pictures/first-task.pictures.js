// Walks docs/first-task.md from the first sign-in to the merge, and takes its pictures.
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from '@playwright/test';
import { Program } from '../../test/support/program.js';
import { git } from '../../test/support/scratch.js';
import { screens } from '../support/chromium.js';
import {
  button,
  composer,
  doneStatus,
  goTo,
  showPanel,
  statusLine,
  testWithOwnServer,
  transcript,
} from '../support/fixtures.js';
import { playChange, startScriptedAgent } from './scripted-agent.js';
import { changedFiles, request, shopFiles } from './shop.js';
import { takePicture } from './take-picture.js';

const test = testWithOwnServer.extend({
  agent: async ({ scratch }, use) => use(await startScriptedAgent(scratch)),

  async program({ scratch, agent }, use) {
    const program = await Program.create(scratch, { PATH: [agent.folder, process.env.PATH].join(delimiter) });
    await use(await program.serve());
  },
});

const pathOf = (name) => `docs/pictures/${name}.png`;

async function createAccount(page, program) {
  await page.goto(program.ownerLink);
  await page.getByLabel('Name').fill('You');
  await page.getByLabel('Email').fill('you@example.com');
  await page.getByLabel('Password').fill('a long password');
  await expect(page.getByRole('checkbox', { name: 'Run tasks in a sandbox' })).toBeChecked();
  await button(page, 'Create account').click();
  await expect(button(page, 'Run the demo')).toBeVisible();
}

async function lookAtAgents(page) {
  await goTo(page, 'Settings');
  const row = (name) => page.getByRole('listitem', { name });
  await expect(row('Claude Code')).toContainText('Ready');
  await expect(button(row('Codex'), 'Install')).toBeVisible();
  await takePicture(page, { path: pathOf('agents'), height: 610 });

  await page.getByRole('link', { name: 'Sandbox', exact: true }).click();
  await expect(page.getByText('My account')).toBeVisible();
  await expect(button(page, /^Sign in/).first()).toBeVisible();
}

async function startTask(page) {
  await button(page, 'New task').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('What should the agent do?').fill(request);
  await dialog.getByLabel('Agent', { exact: true }).selectOption({ label: 'Claude Code' });
  await dialog.getByLabel('Repository', { exact: true }).fill('~/code/shop');
  await expect(dialog.getByRole('region', { name: 'Proposed for shop' })).toContainText(/npm install.*npm test/s);
  await takePicture(page, { path: pathOf('new-task'), part: dialog });

  await button(dialog, 'Accept').click();
  await expect(dialog.getByText('run too: npm test.')).toBeVisible();
  await button(dialog, 'Start task').click();
  await expect(transcript(page)).toBeVisible();
}

async function allowEditOnPhone(page, browser) {
  const phone = await browser.newPage({ ...screens.phone, storageState: await page.context().storageState() });
  await phone.goto(page.url());
  await expect(statusLine(phone)).toContainText('Needs an answer');
  await expect(button(phone, 'Reject')).toBeVisible();
  await takePicture(phone, { path: pathOf('chat-on-a-phone') });
  await button(phone, 'Allow').click();
  await expect(button(phone, 'Allow')).toBeHidden();
  await phone.close();
}

async function review(page) {
  const panel = page.getByRole('tabpanel');
  const panelWithTabs = panel.locator('..');
  await expect(statusLine(page)).toContainText(/Ready for review.*Verified by new tests/);
  await showPanel(page, 'Changes');
  await expect(panel).toContainText('FREE_FROM');
  await takePicture(page, { path: pathOf('changes'), part: page.getByRole('main') });

  await showPanel(page, 'Preview');
  await expect(page.getByRole('textbox', { name: 'Preview command' })).toHaveValue(/npm run dev/);
  await button(page, 'Save and start').click();
  await expect(page.frameLocator('iframe').getByText('$0.00')).toBeVisible();
  await takePicture(page, { path: pathOf('preview'), part: panelWithTabs, height: 400 });

  await showPanel(page, 'Proof');
  await expect(panel).toContainText('ships an order of $50 for free');
  await takePicture(page, { path: pathOf('proof'), part: panelWithTabs, height: 538 });
}

async function merge(page) {
  await showPanel(page, 'Changes');
  await button(page, 'Merge…').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Verified');
  await takePicture(page, { path: pathOf('merge'), part: dialog });
  await button(dialog, 'Merge').click();
  await expect(button(page.getByRole('tabpanel'), 'Merged')).toBeVisible();

  await button(page, 'Done').click();
  await expect(doneStatus(page)).toBeVisible();
  await expect(composer(page)).toBeEditable();
}

test('from the first sign-in to a merged task', async ({ page, browser, program, scratch, agent }) => {
  const repository = scratch.repository(shopFiles, 'home/code/shop');
  const cart = () => readFileSync(join(repository, 'src/cart.js'), 'utf8');

  await createAccount(page, program);
  for (const path of agent.neededPaths) await program.api.sandbox.mount.mutate({ path });
  await lookAtAgents(page);
  await startTask(page);
  await expect(statusLine(page)).toContainText('Working');
  await Promise.all([playChange(await agent.nextTurn()), allowEditOnPhone(page, browser)]);
  await review(page);
  expect(cart()).toBe(shopFiles['src/cart.js']);

  await merge(page);
  expect(cart()).toBe(changedFiles['src/cart.js']);
  expect(git(repository, 'log', '--merges', '--format=%an', 'main')).toBe('You');
});
