import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { refuse } from '../test/support/fake-agent.js';
import { Line } from '../test/support/line.js';
import { RunnerProgram } from '../test/support/runner-program.js';
import { writeFiles } from '../test/support/scratch.js';
import { button, send, showPanel, test, testWithOwnServer, transcript } from './support/fixtures.js';
import { PROXY_HOST } from './support/proxy.js';
import { connectRunner } from './support/runners.js';

const failure = (page) => page.getByRole('region', { name: 'Workspace unavailable' });
const changes = (page) => page.getByRole('region', { name: 'shop' });
const rowOf = (page, name) => page.getByRole('listitem', { name, exact: true });

async function chooseFromRunnerMenu(page, name, item) {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** A task on any runner, whose first turn has written a file and ended. */
async function taskOnRunner({ app, program, agent }) {
  await program.api.project.saveRepository.mutate({ path: app.repository, runsOn: { kind: 'runner' } });
  const { id: taskId } = await app.create({ agentId: agent.id, prompt: 'Write the notes' });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'notes.txt': 'from the first turn\n' });
  turn.say('The notes are written').end();
  await program.api.tasks.wait.query({ taskId });
  return { taskId, cwd: turn.peer.cwd, url: `${program.url}/tasks/${taskId}` };
}

test('a runner that is added in Settings connects, and runs a task that asks for its label', async ({
  page,
  app,
  agent,
  program,
  scratch,
}) => {
  await program.api.project.saveRepository.mutate({ path: app.repository });
  await app.open('/settings/runners');
  await expect(page.getByText('No runners yet')).toBeVisible();
  await button(page, 'Add runner').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Builder');
  await dialog.getByLabel('Labels').fill('linux, GPU');
  await button(dialog, 'Add').click();
  const command = await dialog.getByRole('figure').locator('pre').textContent();
  const [, token, serverUrl] = /^TASKPROOF_RUNNER_TOKEN=(\S+) taskproof runner --server (\S+)$/.exec(command);
  await expect(dialog).toContainText('works only on the server’s own machine');
  await expect(dialog.getByRole('status')).toContainText('Waiting for it to connect');

  const runner = new RunnerProgram(scratch, serverUrl, { token }).start('--max-agents', '3');
  await expect(dialog.getByRole('status')).toContainText(`Connected from ${hostname()}`);
  await button(dialog, 'Done').click();
  await expect(rowOf(page, 'Builder').getByRole('list', { name: 'Labels' })).toHaveText('linuxgpu');
  await expect(rowOf(page, 'Builder')).toContainText('Agents0 of 3');

  await button(page, 'New task').first().click();
  await dialog.getByLabel('What should the agent do?').fill('Train the model');
  await dialog.getByLabel('Agent', { exact: true }).selectOption(agent.id);
  await dialog.getByLabel('Runs on').selectOption('A runner labelled gpu');
  await button(dialog, 'Start task').click();
  const turn = await agent.nextTurn();
  expect(turn.peer.cwd).toContain(runner.folder);
  turn.say('Trained there').end();
  await expect(transcript(page)).toContainText('Trained there');
  await showPanel(page, 'Details');
  await expect(page.getByText('The runner Builder')).toContainText('Connected');
});

test('two pages see a runner stop, and Recreate on one goes on with the files on another runner', {
  tag: '@slow',
}, async ({ page, other, app, agent, program, scratch }) => {
  const first = await connectRunner(program, scratch, { name: 'First' });
  const { cwd, url } = await taskOnRunner({ app, program, agent });
  for (const each of [page, other]) {
    await each.goto(url);
    await showPanel(each, 'Changes');
    await expect(changes(each)).toContainText('from the first turn');
  }
  await send(page, 'Add to them');
  await agent.nextTurn();
  writeFiles(cwd, { 'notes.txt': 'from the open turn\n' });

  await first.kill('SIGTERM');
  for (const each of [page, other]) {
    await expect(failure(each)).toContainText('does not answer. Retry helps if it is back.');
    await expect(failure(each)).toContainText('Left behind on First: the open turn');
  }

  await button(other, 'Recreate…').click();
  await expect(other.getByRole('dialog')).toContainText('stays on First');
  await button(other, 'Recreate').click();
  await expect(failure(page)).toContainText('No runner that this task may use is connected.');
  await button(other.getByRole('dialog'), 'Cancel').click();

  const second = await connectRunner(program, scratch, { name: 'Second' });
  const gate = scratch.folder();
  const setupCommand = `until [ -e ${gate}/open ]; do sleep 0.1; done`;
  await program.api.project.saveRepository.mutate({ path: app.repository, setupCommand });
  await button(other, 'Recreate…').click();
  await button(other, 'Recreate').click();
  await expect(page.getByText('Running the set-up command')).toBeVisible();
  await expect(failure(page)).not.toContainText('on Second');
  await expect(other.getByRole('dialog')).toContainText('stays on First');
  writeFiles(gate, { open: '' });
  for (const each of [page, other]) {
    await expect(each.getByText('shop was recreated from its last snapshot')).toBeVisible();
    await expect(failure(each)).toBeHidden();
    await expect(changes(each)).toContainText('from the first turn');
  }

  // A real agent keeps its conversations on the machine where they took place.
  for (const method of ['session/resume', 'session/load'])
    agent.handlers[method] = refuse(-32002, 'No such conversation');
  await send(page, 'Go on');
  const turn = await agent.nextTurn();
  expect(turn.peer.cwd).toContain(second.folder);
  expect(readFileSync(join(turn.peer.cwd, 'notes.txt'), 'utf8')).toBe('from the first turn\n');
  expect(JSON.stringify(turn.prompt)).toContain('The notes are written');
  turn.say('Going on elsewhere').end();
  await expect(transcript(page)).toContainText('Going on elsewhere');
  await showPanel(page, 'Details');
  await expect(page.getByText('The runner Second')).toBeVisible();
});

test('an owner edits, drains and revokes a runner, and a member sees it live', { tag: '@slow' }, async ({
  page,
  teammate,
  app,
  agent,
  program,
  scratch,
}) => {
  const line = await Line.to(program.url, scratch);
  const runner = await connectRunner({ api: program.api, url: line.url }, scratch, { name: 'Builder' });
  const { url } = await taskOnRunner({ app, program, agent });
  await teammate.page.goto(`${program.url}/settings/runners`);
  await expect(rowOf(teammate.page, 'Builder')).toContainText('Workspaces1');
  await expect(teammate.page.getByRole('region', { name: 'Runners' }).getByRole('button')).toHaveCount(0);

  await app.open('/settings/runners');
  const dialog = page.getByRole('dialog');
  await chooseFromRunnerMenu(page, 'Builder', 'Edit…');
  await dialog.getByLabel('Name').fill('Mac');
  await dialog.getByLabel('Labels').fill('arm/64');
  await button(dialog, 'Save').click();
  await expect(dialog.getByLabel('Labels')).toHaveAccessibleDescription(/1 to 40 letters/);
  await dialog.getByLabel('Labels').fill('arm64');
  await button(dialog, 'Save').click();
  const seen = rowOf(teammate.page, 'Mac');
  await expect(seen).toContainText('arm64');
  await chooseFromRunnerMenu(page, 'Mac', 'Drain');
  await expect(seen).toContainText('Draining');
  await chooseFromRunnerMenu(page, 'Mac', 'Resume');
  await expect(seen).not.toContainText('Draining');

  await teammate.page.goto(url);
  await showPanel(teammate.page, 'Details');
  const place = teammate.page.getByText('The runner Mac');
  line.cut();
  await expect(place).toContainText('Reconnecting');
  line.mend();
  await expect(place).toContainText('Connected');
  await showPanel(teammate.page, 'Changes');

  await page.goto(url);
  await showPanel(page, 'Files');
  await button(page, 'Open in a local editor…').click();
  await expect(dialog.getByLabel('SSH host')).toHaveValue(hostname());
  await expect(dialog.getByRole('figure', { name: 'Folder on the runner' })).toContainText(runner.folder);

  await app.open('/settings/runners');
  await chooseFromRunnerMenu(page, 'Mac', 'Revoke…');
  await expect(dialog).toContainText('1 workspace is on it. Its work stops now');
  await button(dialog, 'Revoke').click();
  await expect(page.getByText('No runners yet')).toBeVisible();
  await expect(failure(teammate.page)).toContainText('was revoked');
  await expect(failure(teammate.page).getByRole('button')).toHaveText(['Recreate…']);
});

test('a repository says where it runs, and why nothing can start there', { tag: '@slow' }, async ({
  page,
  app,
  program,
}) => {
  await program.api.project.saveRepository.mutate({ path: app.repository });
  await program.api.runners.add.mutate({ name: 'Unstarted', labels: ['gpu'] });
  const dialog = page.getByRole('dialog');
  const runsOn = async () => (await program.api.repositories.list.query())[0].runsOn;
  await app.open('/settings');
  await button(page, 'Set up shop').click();
  await dialog.getByLabel('Runs on').selectOption('A runner');
  await dialog.getByLabel('Which runner').selectOption('gpu');
  await expect(dialog).toContainText('No connected runner has the label gpu');
  await button(dialog, 'Save').click();
  await expect(rowOf(page, 'shop')).toContainText('Runs on: A runner labelled gpu');

  const { id } = await app.create();
  await app.open(`/tasks/${id}`);
  await showPanel(page, 'Changes');
  await expect(failure(page).getByRole('region', { name: 'From the set-up log' })).toContainText('the label "gpu"');
  await expect(failure(page).getByRole('button')).toHaveText(['Retry']);

  await app.open('/settings');
  await button(page, 'Set up shop').click();
  await dialog.getByLabel('Runs on').selectOption('A container');
  await expect(dialog).toContainText('started without --containers');
  await dialog.getByLabel('Image').fill('shop:1');
  await dialog.getByLabel('CPUs').fill('1.5');
  await dialog.getByLabel('Memory (MB)').fill('10');
  await button(dialog, 'Save').click();
  await expect(dialog.getByLabel('Memory (MB)')).toHaveAccessibleDescription(/at least 256/);
  await dialog.getByLabel('Memory (MB)').fill('');
  await button(dialog, 'Save').click();
  await expect(rowOf(page, 'shop')).toContainText('A container of shop:1 · 1.5 CPUs');
  expect(await runsOn()).toEqual({ kind: 'container', image: 'shop:1', cpus: 1.5, memoryMegabytes: null });

  await button(page, 'New task').first().click();
  await expect(dialog.getByLabel('Step')).toBeVisible();
  await expect(dialog.getByLabel('Runs on')).toHaveCount(0);
});

testWithOwnServer(
  'over plain HTTP, the command can be copied, and comes with a warning',
  { tag: '@slow' },
  async ({ page, program, signIn }) => {
    const origin = `http://${PROXY_HOST}:${new URL(program.url).port}`;
    await signIn(page.context());
    const [session] = await page.context().cookies();
    await page.context().addCookies([{ name: session.name, value: session.value, url: origin }]);
    await program.kill('SIGTERM');
    await program.serve('--public-url', origin);
    await page.goto(`${origin}/settings/runners`);
    await button(page, 'Add runner').click();
    await page.getByLabel('Name').fill('Builder');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toContainText('travel unencrypted');
    await expect(button(page, 'Copy: Command')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(page.getByText('Copied', { exact: true })).toBeVisible();
    expect(await page.evaluate(() => String(getSelection()))).toContain(`taskproof runner --server ${origin}`);
  },
);
