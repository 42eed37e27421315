import { basename, dirname } from 'node:path';
import { expect } from '@playwright/test';
import { button, showPanel, statusLine } from '../support/fixtures.js';
import { MARKUP, TITLE } from './furnish.js';

const MORE = 'More ways to deliver';

export async function pullRequest({ tour, page, api, shop: { forge, hosted, workedTask } }) {
  await hosted.protect('main', { statuses: ['taskproof/verified'], approvals: 1 });
  const { taskId, write } = await workedTask(TITLE);
  const refresh = () => api.pullRequests.refresh.mutate({ taskId });
  await tour.open(`/tasks/${taskId}`);
  await showPanel(page, 'Changes');
  await tour.dialog('Open pull request…', 'The receipt is added');
  await api.pullRequests.open.mutate({ taskId, isDraft: true });
  const [{ number, commit, branch }] = await hosted.pulls();
  await tour.dialog('Mark ready…', 'The receipt is added');
  await api.pullRequests.edit.mutate({ taskId, isDraft: false });
  await tour.dialog('Merge when ready…', 'Method');
  await api.pullRequests.mergeWhenReady.mutate({ taskId, isOn: true });
  await tour.stop('waiting to merge', 'The forge does not allow the merge yet.');
  await api.pullRequests.mergeWhenReady.mutate({ taskId, isOn: false });

  await hosted.commit('main', { 'README.md': 'A shop\n' });
  await hosted.setStatus(commit, { name: 'build', state: 'failure', summary: MARKUP, log: `error: ${MARKUP}\n` });
  const comments = [{ file: 'src/price.txt', line: 1, body: `Is this in euros? ${MARKUP}` }];
  await hosted.review(number, { verdict: 'request_changes', body: 'Say where the price comes from.', comments });
  await refresh();
  await expect(page.getByText('1 commit behind')).toBeVisible();
  await tour.stop('a reviewed pull request', 'Say where the price comes from.');
  await tour.menu(MORE);
  await button(page, 'Reply').last().click();
  await tour.stop('a reply to a reviewer', button(page, 'Post reply'));
  await showPanel(page, 'Proof');
  await tour.stop('failed CI', 'build');

  await hosted.commit('main', { 'src/price.txt': '40\n' });
  await refresh();
  await tour.open('/');
  await tour.stop('a card in conflict', 'Conflicts in price.txt');
  await page.getByRole('article', { name: TITLE }).getByRole('link').click();
  await tour.stop('a task in conflict', statusLine(page).getByText('Conflicts'));
  await showPanel(page, 'Changes');
  await tour.dialog('Update…');
  await hosted.commit('main', { 'src/price.txt': '41\n' });
  await refresh();
  write({ 'NOTES.md': 'Prices are in euros.\n' });
  await tour.dialog('Push changes…');

  await hosted.commit(branch, { 'src/price.txt': '43\n' }, { from: 'main', force: true });
  await refresh();
  await tour.stop('a force-pushed branch', 'Someone force-pushed the branch');
  await tour.dialog('Settle branch…');
  const refusal = forge.intercept(/./, { status: 401 });
  await button(page, 'Refresh').click();
  await tour.stop('a token that does not work', button(page, 'Replace the project’s token'));
  refusal.release();
  await api.forges.check.mutate({ forgeId: forge.id });
}

export async function forges({ tour, page, shop: { forge } }) {
  await tour.open('/settings/connections');
  await tour.stop('forges', 'Connected');
  await tour.dialog('Add forge');
  const actions = `Actions for ${new URL(forge.url).host}`;
  await tour.menu(actions, 'Use my own token', /^Remove/);
  await button(page, actions).click();
  await page.getByRole('menuitem', { name: 'Webhook' }).click();
  await tour.stop('a webhook', 'Events to choose');
}

export async function repositories({ tour, page, shop: { forge, path } }) {
  await forge.createRepository(undefined, { name: 'warehouse', isPrivate: true });
  await tour.open('/settings');
  await button(page, 'Make tasks from a label').scrollIntoViewIfNeeded();
  await tour.stop('a repository on a forge', button(page, 'Make tasks from a label'));
  await tour.dialog('Make tasks from a label');
  await tour.dialog(`Remove ${basename(path)}`, 'Delete its task');
  await button(page, 'Add repository').click();
  await tour.stop('the forge’s repositories', page.getByRole('dialog').getByText('warehouse'));
  await button(page, 'Browse the server’s folders').click();
  await page
    .getByRole('dialog')
    .getByRole('textbox')
    .fill(`${dirname(path)}/`);
  await tour.stop('the server’s folders', page.getByRole('dialog').getByText(basename(path), { exact: true }));
}

export async function intake({ tour, page, api, agent, shop: { forge, hosted } }) {
  const issue = await hosted.openIssue({ title: `Prices are wrong ${MARKUP}`, body: `They are one short.\n${MARKUP}` });
  await tour.open('/');
  await button(page, 'New task').first().click();
  await button(page, 'From an issue or a pull request').click();
  const listed = page.getByRole('dialog').getByText('Prices are wrong');
  await tour.stop('open issues', listed);
  await listed.click();
  await tour.stop('a chosen issue', 'The agent gets this text as a quotation');
  const task = await api.intake.take.mutate({ url: issue.url, agentId: agent.id });
  (await agent.nextTurn()).end();
  await tour.open(`/tasks/${task.id}`);
  await showPanel(page, 'Details');
  await tour.stop('a task from an issue', `Issue #${issue.number}`);

  // A fork's code needs the sandbox.
  if (process.platform !== 'linux') return;
  const fork = await hosted.fork(await forge.addUser());
  await fork.commit('mend', { 'src/price.txt': '42\n' });
  const { url } = await hosted.openPull({ head: fork, branch: 'mend', title: 'A stranger’s price' });
  const proving = await api.intake.take.mutate({ url });
  await tour.open(`/tasks/${proving.id}`);
  await tour.stop('a pull request from a fork', 'needs your permission to run');
  await tour.dialog('Allow…');
  await showPanel(page, 'Changes');
  await tour.stop('a commit that is not checked out', 'is not checked out yet');
  await tour.open('/needs-you');
  await tour.stop('a commit that waits', button(page, 'Allow…'));
}
