import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { copySamples } from '../../test/support/agent-logs.js';
import { commitAll, writeFiles } from '../../test/support/scratch.js';
import { reshape } from '../../test/support/workflow.js';
import { button, goTo } from '../support/fixtures.js';

const sample = (name) => readFileSync(`test/samples/workflows/${name}.yml`, 'utf8');
const link = (page, name) => page.getByRole('link', { name, exact: true });

export async function runs({ tour, page, pages }) {
  await tour.open('/runs');
  await tour.stop('runs', 'Upkeep');
  await link(page, 'Schedule a task').click();
  await button(page, 'Fill in an example').click();
  await tour.stop('schedule form', page.getByRole('group', { name: 'Node 4' }));
  await page.getByRole('textbox', { name: 'Cron expression' }).scrollIntoViewIfNeeded();
  await tour.stop('schedule form, further down', 'Time zone');

  await tour.open(pages.planned);
  await tour.stop('schedule', 'This is its plan');
  await tour.dialog('Cancel schedule');
  await tour.open(pages.questioning);
  await tour.stop('a run that asks', 'Which branch is released?');
  await tour.dialog('Cancel run');
  await tour.open(pages.interrupted);
  await tour.stop('an interrupted run', 'A node was interrupted');
  await tour.dialog('Reconcile…');
  await tour.dialog('Retry the whole run');
  await link(page, 'Edit').click();
  await tour.stop('editing a schedule', page.getByRole('group', { name: 'Node 1' }));
  await tour.open(pages.finished);
  await page.getByTitle('Prompt and turns').first().click();
  await tour.stop('a run and its history', 'Both are fixed');
  await link(page, 'Open the chat of fix').click();
  await tour.stop('a node’s chat', button(page, 'Resume'));
}

export async function usage({ tour, page, program }) {
  copySamples(program.env.HOME);
  await program.api.usage.import.mutate({});
  await tour.open('/usage');
  await page.getByLabel('Period').selectOption('all');
  await expect(button(page, 'Set the price of mock-model')).toBeVisible();
  await tour.stop('usage', page.locator('.recharts-bar-rectangle path'));
  await tour.dialog('Set the price of mock-model');
  await button(page, 'Scoreboard').click();
  await tour.stop('scoreboard', 'How it is counted');
  await button(page, 'Spending').click();
  await page.getByRole('region', { name: 'By task' }).getByRole('link').first().click();
  await tour.stop('observed task', 'Sessions in logs');
  await tour.dialog('Rename');
  await tour.dialog('Link to a task');
}

export async function workflows({ tour, page, api, repository, isPhone }) {
  await tour.open('/');
  await goTo(page, 'Workflows');
  await tour.dialog('New');
  await tour.dialog('Set up sync');
  await tour.menu('Import', 'From Kandev', 'From a file');
  await button(page, 'Import').click();
  await page.getByRole('menuitem', { name: 'From a file' }).click();
  await page.getByLabel('Or paste its text').fill(sample('v2-dormant'));
  await button(page, 'Preview').click();
  await tour.stop('import preview', 'Merged completes the task');
  await button(page, 'Import 1 workflow').click();
  await tour.menu('Actions for Release', 'Delete…');

  writeFiles(repository, {
    '.taskproof/workflows/team.yml': sample('v1-mixed'),
    '.taskproof/workflows/bad.yml': sample('v1-null-flag'),
  });
  commitAll(repository);
  await api.workflowSync.set.mutate({ repository });
  await tour.stop('workflows', 'Synced from');
  await tour.menu('Sync actions', 'Stop syncing…');

  await link(page, 'Standard').click();
  await tour.stop('editor', button(page, 'Add step'));
  await button(page, 'Workflow settings').click();
  await tour.stop('workflow settings', 'Sent ahead of each step’s prompt.');
  if (isPhone) await button(page, 'All steps').click();
  await page.getByRole('list', { name: 'Steps' }).getByRole('listitem').nth(1).getByRole('button').first().click();
  await tour.dialog('Delete step');
  await page.getByLabel('Name', { exact: true }).fill('');
  await tour.stop('a step', 'The step needs a name.');
  await tour.menu('Add action');
  const standard = (await api.workflows.list.query()).find(({ name }) => name === 'Standard');
  await reshape({ api }, standard, { Backlog: {}, 'In progress': { name: 'Doing' }, Review: {}, Done: {} });
  await tour.stop('edits that clash', button(page, 'Keep mine'));
  await tour.dialog('Load theirs');
  await button(page, 'Keep mine').click();
  if (isPhone) await button(page, 'All steps').click();
  await tour.dialog(link(page, 'All workflows'));
  await button(page, 'Discard').click();
}

export async function settings({ tour, page, agent, api, repository }) {
  writeFiles(repository, { 'package.json': '{"scripts": {"test": "node --test"}}' });
  commitAll(repository);
  await api.project.saveRepository.mutate({ path: repository, checksIn: 'workspace' });
  await tour.open('/settings');
  await tour.stop('project settings', 'No checks yet');
  await tour.dialog('Add agent');
  await tour.menu(`Actions for ${agent.id}`, 'Edit…', 'Disable', 'Remove');
  await button(page, 'Use a clean checkout').scrollIntoViewIfNeeded();
  await tour.stop('a proposal', 'Proposed for shop');
  await tour.dialog('Add repository');
  await tour.dialog('Set up shop');
  await page.getByRole('region', { name: 'Variables of shop' }).scrollIntoViewIfNeeded();
  await tour.stop('variables', 'PAYMENT_KEY');
  for (const name of ['Change PAYMENT_KEY', 'Register folder', 'Register command']) await tour.dialog(name);

  await link(page, 'Team').click();
  await tour.stop('team', 'vera@example.com');
  for (const name of ['Remove Vera', 'Leave the project', 'New project', 'Rename', 'Invite someone'])
    await tour.dialog(name);
  await button(page, 'Invite someone').click();
  await button(page, 'Create link').click();
  await tour.stop('invitation link', 'Send this link');
  await tour.dialog('Withdraw Invitation');

  await link(page, 'Connections').click();
  await tour.stop('connections', 'No tokens yet');
  await tour.dialog('New token');
  await button(page, 'New token').first().click();
  await page.getByRole('dialog').getByLabel('Name').fill('Laptop');
  await button(page, 'Create token').click();
  await tour.stop('a new token', 'It is not shown again');
  await tour.dialog('Revoke Laptop');

  await link(page, 'Account').click();
  await tour.stop('account', 'owner@example.com');
  await tour.dialog('Change name');
  await tour.dialog('Change password');
  await button(page, 'Pair a phone').click();
  await tour.stop('pairing code', page.getByRole('img', { name: 'QR code of the link' }));
}

/** In Chinese, whose words wrap differently, and on a desktop at its narrowest and its widest. */
export async function otherShapes({ tour, page, pages, isPhone }) {
  const readyTextByPath = {
    '/': 'Answer support ticket 6',
    [pages.working]: 'Delete the cache',
    [pages.finished]: 'Both are fixed',
    '/settings/team': 'vera@example.com',
    '/settings/sandbox': '只读挂载',
    '/settings/runners': '最近联系',
  };
  const usual = page.viewportSize();
  const chooseLanguage = (code) => page.evaluate((value) => localStorage.setItem('taskproof.language', value), code);
  await chooseLanguage('zh');
  for (const [path, readyWhen] of Object.entries(readyTextByPath)) {
    await tour.open(path);
    for (const width of isPhone ? [usual.width] : [768, 1920]) {
      await page.setViewportSize({ ...usual, width });
      await tour.stop(`Chinese, ${width} px, ${readyWhen}`, readyWhen);
    }
  }
  await chooseLanguage('en');
  await page.setViewportSize(usual);
}
