import { expect } from '@playwright/test';
import { TestForge } from '../test/forges/support/forge.js';
import { git } from '../test/support/scratch.js';
import { startTeamRemote } from '../test/support/team-remote.js';
import { button, test } from './support/fixtures.js';

const dialog = (page, name) => page.getByRole('dialog', { name });

test('Settings clones a URL, shows how its fetches go, and removes it', async ({ page, app, scratch }) => {
  const remote = await startTeamRemote(scratch);
  await app.open('/settings');
  await button(page, 'Add repository').click();
  const adding = dialog(page, 'Add repository');
  const source = adding.getByLabel('URL or path');
  await source.fill(remote.url.replace('shop', 'other'));
  await page.keyboard.press('Enter');
  await expect(adding.getByRole('alert')).toContainText('There is no such repository');

  const held = remote.hold();
  await source.fill(remote.url);
  await page.keyboard.press('Enter');
  await expect(adding.getByRole('progressbar')).toBeVisible();
  await button(adding, 'Stop cloning').click();
  await expect(page.getByText('The clone was stopped')).toBeVisible();
  held.release();
  await source.press('Enter');
  const row = page.getByRole('listitem', { name: 'shop', exact: true });
  await expect(row).toContainText(`Taskproof’s clone of ${remote.url} · Fetched just now`);

  remote.gate = () => ({ status: 503 });
  await button(row, 'Fetch shop').click();
  await expect(row).toContainText('The remote cannot be reached.');

  await button(row, 'Remove shop').click();
  await expect(dialog(page, 'Remove shop?')).toContainText('So is Taskproof’s clone');
  await button(page, 'Remove').click();
  await expect(page.getByText('No repositories yet')).toBeVisible();
});

test('New task browses the server, clones from a forge, and starts on a remote branch', { tag: '@phone' }, async ({
  page,
  app,
  agent,
  program,
  scratch,
}) => {
  const forge = await TestForge.start(scratch, 'github');
  await forge.addTo(program.api);
  const hosted = await forge.createRepository(undefined, { name: 'storefront', isPrivate: true });
  const release = await hosted.commit('release', { 'fix.txt': 'Fixed\n' });
  await app.open();
  await button(page, 'New task').click();
  await page.getByLabel('What should the agent do?').fill('Mend the release');
  const repository = page.getByLabel('Repository', { exact: true });
  const adding = dialog(page, 'Add repository');

  await button(page, 'Clone or browse…').click();
  await adding.getByLabel('Name, URL or path').fill(`${scratch.root}/sh`);
  await button(adding, 'shop Repository').click();
  await button(adding, 'Add').click();
  await expect(repository).toHaveValue(app.repository);

  await button(page, 'Clone or browse…').click();
  await adding.getByLabel('Name, URL or path').fill('store');
  await adding.getByRole('button', { name: hosted.path }).click();
  await expect(repository).toHaveValue(hosted.cloneUrl);
  await page.getByLabel('Base branch').selectOption('origin/release');
  await page.getByLabel('Agent', { exact: true }).selectOption(agent.id);
  await button(page, 'Start task').click();
  expect(git((await agent.nextTurn()).peer.cwd, 'rev-parse', 'HEAD')).toBe(release);
});
