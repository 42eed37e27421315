import { renameSync } from 'node:fs';
import { expect } from '@playwright/test';
import { button, send, showPanel, transcript } from '../support/fixtures.js';
import { MARKUP, TITLE } from './furnish.js';

export async function board({ tour, page, isPhone }) {
  await tour.open('/');
  await page.getByRole('img', { name: 'is viewing' }).scrollIntoViewIfNeeded();
  await tour.stop('board', 'Answer support ticket 6');
  await tour.menu('Task actions', 'Edit…', 'Delete…');
  await tour.menu(isPhone ? 'More' : 'Project: Default');
  await tour.dialog('Move tasks from Backlog');
  await tour.dialog('New task', 'Checks');
  await tour.dialog('Search and commands', 'Go to');
  await page.keyboard.press('?');
  await tour.stop('shortcuts', 'Write a message');
  await page.keyboard.press('Escape');
  if (isPhone) await button(page, 'Filters').click();
  await page.getByRole('searchbox').fill('walrus');
  await tour.stop('board without a match', 'No task here matches');

  await tour.open('/tasks');
  await tour.stop('all tasks', 'Answer support ticket 6');
  await tour.open('/tasks?status=paused');
  await tour.stop('all tasks without a match', 'No task matches');

  await tour.open('/needs-you');
  await page.getByRole('button', { name: /^Everyone/ }).click();
  await expect(page.getByText('Which branch is released?')).toBeVisible();
  await tour.stop('needs you', 'Delete the cache');
  await page.getByRole('region', { name: 'Needs attention' }).scrollIntoViewIfNeeded();
  await tour.stop('needs you, further down', 'A check failed');
  await button(page, '2 findings').click();
  await tour.stop('needs you, findings', button(page, 'Accept'));
  await page.getByRole('region', { name: 'To review' }).scrollIntoViewIfNeeded();
  await tour.stop('needs you, to review', 'Needs sign-off');
  await tour.dialog('Reply…');
}

export async function chat({ tour, page, pages, isPhone }) {
  await tour.open(pages.working);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(TITLE);
  await expect(transcript(page).locator('.markdown')).toContainText(MARKUP);
  await tour.stop('permission and queue', 'Permission needed');
  await button(page, 'Show queued messages').click();
  await tour.dialog('Edit queued message');
  await tour.dialog('New agent');
  if (isPhone) await tour.menu('Step: In progress');
  if (isPhone) await tour.menu('More');
  await transcript(page).evaluate((box) => box.scrollTo(0, 0));
  await tour.stop('tool calls', 'Read src/cart.js');

  await tour.open(pages.asking);
  await page.getByRole('textbox', { name: 'Message' }).pressSequentially('@');
  await tour.stop('question and suggestions', page.getByRole('option', { name: '@README.md' }));
  await tour.open('/tasks/none');
  await tour.stop('no such task', 'There is no such task');
}

export async function workspace({ tour, page, pages, isPhone }) {
  await tour.open(pages.working);
  await showPanel(page, 'Changes');
  await expect(page.getByText(`${MARKUP}.md`)).toBeVisible();
  await tour.stop('changes', page.getByRole('region', { name: 'shop' }).getByText('Math.round'));
  await button(page, 'Fill the window').click();
  if (isPhone) await button(page, /viewed$/).click();
  await tour.stop('changed files', page.getByRole('navigation', { name: 'Changed files' }));
  if (isPhone) await button(page, /viewed$/).click();
  await button(page, 'Fill the window').click();
  await tour.menu('File actions', 'Revert file…');
  await button(page, isPhone ? 'Comment on lines' : 'Side by side').click();
  await button(page, 'Comment on line 1').first().click();
  await page.getByRole('textbox', { name: 'Comment' }).fill('Why a `file`?');
  await button(page, 'Add comment').click();
  await expect(page.getByRole('article', { name: /^Thread/ }).first()).toBeVisible();
  await button(page, 'Comment on line 2').last().click();
  await tour.stop('line comments', 'Send to agent');
  await tour.dialog('Merge…');
  await tour.menu('Commit, push or open a pull request', 'Commit…', 'Push…', 'Pull request…');

  await showPanel(page, 'Files');
  await tour.stop('files', button(page, `${MARKUP}.md`));
  await button(page, 'src').click();
  await button(page, 'cart.js').click();
  await tour.stop('a file', page.getByRole('region', { name: 'cart.js' }).locator('.hljs-keyword'));
  await button(page, 'Edit').click();
  await tour.stop('editing a file', page.getByRole('textbox', { name: /^Text of/ }));
  await button(page, 'Back to the files').click();
  if (!isPhone) await tour.dialog('Open in a local editor…');

  await showPanel(page, 'Terminal');
  const terminal = page.getByRole('region', { name: 'Terminal' });
  await expect(terminal).toContainText(/\S/);
  await terminal.click();
  await page.keyboard.type('ls -1\n');
  await tour.stop('terminal', terminal.getByText(MARKUP));
  await tour.menu('Terminal actions', 'Rename…');

  await showPanel(page, 'Details');
  await tour.stop('details', 'assigned it to');
}

export async function proof({ tour, page, pages }) {
  await tour.open(pages.proven);
  await button(page, 'End chat').click();
  await button(page.getByRole('dialog', { name: 'End this chat?' }), 'End chat').click();
  await tour.stop('completed chat', 'This chat is completed');
  await tour.stop('result of a turn', page.getByRole('region', { name: 'Result of this turn' }));
  await showPanel(page, 'Proof');
  await tour.stop('verified', 'Red → green');
  await tour.dialog('Copy as Markdown');
  await page.getByRole('button', { name: /^Cart tests failed on the base/ }).click();
  await tour.stop('evidence', page.getByRole('region', { name: 'Output' }));

  await tour.open(pages.failing);
  await showPanel(page, 'Proof');
  await tour.stop('not proven', '3 problems');
  await tour.dialog(button(page, 'Override…').last());
  for (const name of ['Resolve…', 'Accept with a note…', 'Add a check', 'Remove Lint']) await tour.dialog(name);

  await tour.open(pages.waiting);
  await showPanel(page, 'Details');
  await tour.stop('relations', 'Choose the products');
  await tour.dialog('Wait for a task');
  await showPanel(page, 'Proof');
  await page.getByText('What it froze').click();
  await tour.stop('contract', 'Launcher');
  await tour.menu('Task actions', 'Run under a contract…');
}

export async function lostWorkspace({ tour, page, pages, tasks, api }) {
  await tour.open(pages.failing);
  await showPanel(page, 'Changes');
  await page.getByLabel('Changes to show').selectOption({ index: 1 });
  await tour.dialog('Restore to here');
  const [path] = (await api.tasks.get.query({ taskId: tasks.failing.id })).workspace.paths;
  renameSync(path, `${path}-moved`);
  await tour.stop('lost workspace', 'The checkout of shop is missing.');
  await tour.dialog('Recreate…');
  await showPanel(page, 'Details');
  await tour.stop('lost workspace, from Details', button(page, 'See why'));
}

export async function offline({ tour, page, pages }) {
  await tour.open(pages.asking);
  await expect(page.getByText('Which language comes first?')).toBeVisible();
  await page.context().setOffline(true);
  await send(page, 'From the tunnel');
  await expect(page.getByText('Offline', { exact: true })).toBeVisible();
  await tour.stop('offline', '1 message is waiting for the network');
  await button(page, 'Take back').click();
  await page.context().setOffline(false);

  // Over plain HTTP there is no service worker to have kept the scripts.
  await page.route('**/_next/static/**', (route) => route.abort());
  const failedMenu = page.getByRole('alert').filter({ hasText: 'This could not be loaded' });
  await showPanel(page, 'Proof');
  await tour.stop('a panel that could not load', 'This could not be loaded');
  await button(page, 'Task actions').click();
  await tour.stop('a menu that could not load', failedMenu);
  await page.unrouteAll();
  await button(failedMenu, 'Retry').click();
  await expect(page.getByRole('menuitem', { name: 'Archive' })).toBeVisible();
  await page.keyboard.press('Escape');
  await button(page, 'Retry').click();
  await expect(page.getByRole('region', { name: 'Verdict' })).toBeVisible();

  await page.route('**/trpc/project.me*', (route) => route.abort());
  await page.reload();
  await tour.stop('out of reach', 'The server cannot be reached');
  await page.unrouteAll();
}
