import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { button, chooseFromTaskMenu, doneStatus, showPanel, statusLine, test, transcript } from './support/fixtures.js';

const region = (page, name) => page.getByRole('region', { name, exact: true });
const verdict = (page) => region(page, 'Verdict');
const axes = (page) => region(page, 'Execution, outcome and control');
const dialog = (page) => page.getByRole('dialog');
const command = (name, script) => ({ kind: 'command', name, argv: ['sh', '-c', script] });

test('the demo: a bent test is caught, sent back, and the real fix completed', { tag: '@phone' }, async ({
  page,
  app,
  context,
}) => {
  await app.open();
  await button(page, 'Run the demo').click();
  const proven = /1 new test fails without this change and passes with it.*rounds half a cent up/;
  // This one wait spans the whole demo: two turns, and the checks after each.
  await expect(region(page, 'Result of this turn')).toContainText(proven, { timeout: 90_000 });
  await transcript(page).press('Home');
  await expect(region(page, 'Result of an earlier turn')).toContainText(/The old tests fail.*charges whole cents/);

  await showPanel(page, 'Proof');
  await expect(verdict(page)).toContainText(proven);
  await expect(region(page, 'Checks')).toContainText(/Red → green.*Ran in a clean checkout/);
  await button(verdict(page), 'Move to Done').click();
  await expect(doneStatus(page)).toBeVisible();
  await expect(axes(page)).toContainText(/Finished.*Verified by new tests.*Ready/);

  await context.grantPermissions(['clipboard-read']);
  await button(page, 'Copy as Markdown').click();
  await button(dialog(page), 'Copy').click();
  await expect(page.getByText('Copied', { exact: true })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^## Verified by new tests/);
});

test('a finding about tests shows its edits in the chat, and is accepted in one tap', async ({
  page,
  app,
  agent,
  scratch,
}) => {
  const files = (answer) => ({ 'answer.txt': `${answer}\n`, 'tests/answer.sh': `grep -qx ${answer} answer.txt\n` });
  const repositories = [{ path: scratch.repository(files(41)) }];
  const task = await app.create({ agentId: agent.id, repositories, checks: [command('Tests', '. tests/*.sh')] });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, files(42));
  turn.say('It is 42 now').end();
  await app.open();
  await page.getByRole('article').filter({ hasText: 'The old tests fail' }).getByRole('link').click();
  await expect(page).toHaveURL(new RegExp(task.id));
  await button(page, 'Merge…').click();
  await expect(region(dialog(page), 'Verdict')).toContainText('The old tests fail');
  await button(dialog(page), 'Cancel').click();

  const card = region(page, 'Result of this turn');
  await card.getByRole('button', { name: /^tests\/answer.sh/ }).click();
  await expect(card).toContainText(/grep -qx 41.*grep -qx 42/);
  await button(card, 'Accept').click();
  await expect(card).toContainText(/Verified.*Accepted by Owner/);
  await expect(statusLine(page)).toContainText('Verified');
  await button(card, 'See proof').click();
  await expect(region(page, 'Accepted findings')).toContainText('The tests as they were do not pass');
});

test('a refused move says so, and its override is on the receipt', { tag: '@phone' }, async ({
  page,
  app,
  program,
}) => {
  const task = await app.create({ checks: [command('Lint', 'echo "<b>3 problems</b>"; exit 1')] });
  await program.api.tasks.wait.query({ taskId: task.id });
  await app.open();
  await chooseFromTaskMenu(page, 'Done');
  await expect(page.getByText(/Not moved to Done: not proven|Checking before Done/)).toBeVisible();
  await button(page, 'See proof').click();
  await expect(region(page, 'Output')).toHaveText('<b>3 problems</b>');

  await button(region(page, 'Cannot move to Done yet'), 'Override…').click();
  await page.getByLabel('Reason').fill('The linter is wrong here');
  await button(dialog(page), 'Override and complete').click();
  await expect(verdict(page)).toContainText(
    /Completed by override.*The linter is wrong here.*by Owner, in the browser/,
  );
  await expect(statusLine(page)).toContainText('Completed by override');

  const download = page.waitForEvent('download');
  await button(page, 'Export as Markdown').click();
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('Overridden: The linter is wrong here');
});

test('a button that is pushed aside while it is pressed still gets the click', { tag: '@slow' }, async ({
  page,
  app,
  agent,
  scratch,
}) => {
  const repositories = [{ path: scratch.repository({ 'cart.test.js': 'A line\n'.repeat(5) }) }];
  const task = await app.create({ agentId: agent.id, repositories, checks: [{ kind: 'file', path: 'notes.md' }] });
  const turn = await agent.nextTurn();
  rmSync(join(turn.peer.cwd, 'cart.test.js'));
  writeFiles(turn.peer.cwd, { 'notes.md': 'Gone' });
  turn.end();
  let releaseDiff;
  const diffMayArrive = new Promise((resolve) => {
    releaseDiff = resolve;
  });
  await page.route('**/*workspace.changes*', (route) => diffMayArrive.then(() => route.continue()));
  await app.open(`/tasks/${task.id}`);
  await showPanel(page, 'Proof');
  const findings = region(page, 'Open findings');
  await expect(findings.getByText('cart.test.js').first()).toBeVisible();

  const accept = button(findings, 'Accept with a note…');
  await accept.hover();
  await page.mouse.down();
  const pressedAt = await accept.boundingBox();
  releaseDiff();
  await expect(findings).toContainText('A line');
  expect((await accept.boundingBox()).y).toBeGreaterThan(pressedAt.y + pressedAt.height);
  await page.mouse.up();
  await expect(dialog(page)).toBeVisible();
  await button(dialog(page), 'Cancel').click();

  // A person who slides off a button has changed their mind.
  await button(findings, 'Accept').hover();
  await page.mouse.down();
  await findings.getByText('A test file was deleted').hover();
  await page.mouse.up();
  await accept.click();
  await button(dialog(page), 'Cancel').click();
  await expect(region(page, 'Accepted findings')).toHaveCount(0);
});

test('a new check shows its output live, and its result goes stale with an edit', async ({
  page,
  app,
  program,
  scratch,
}) => {
  const task = await app.openTask();
  const release = join(scratch.folder(), 'release');
  await showPanel(page, 'Proof');
  await button(page, 'Add a check').click();
  await page.getByLabel('Command', { exact: true }).fill(`echo waiting; until [ -e ${release} ]; do sleep 0.05; done`);
  await page.getByLabel('Name (optional)').fill('Slow');
  await button(page, 'Save check').click();
  await button(page, 'Run checks').click();
  await expect(region(page, 'Live output')).toHaveText('waiting');
  writeFileSync(release, '');
  await expect(statusLine(page)).toContainText('Verified');
  await expect(region(page, 'Checks')).toContainText('Still green');

  const { workspace } = await program.api.tasks.get.query(task);
  writeFileSync(join(workspace.paths[0], 'README.md'), 'edited\n');
  await expect(verdict(page)).toContainText('Proof out of date');
  await expect(region(page, 'Checks')).toContainText('Out of date');
  await expect(statusLine(page)).toContainText('Proof out of date');
});

test('an HTTP probe and a file check are added from the form, and pass', { tag: '@slow' }, async ({
  page,
  app,
  program,
}) => {
  await app.openTask();
  await showPanel(page, 'Proof');
  for (const [kind, field, value] of [
    ['http', 'Address', `${program.url}/healthz`],
    ['file', 'Path', 'README.md'],
  ]) {
    await button(page, 'Add a check').click();
    await dialog(page).getByLabel('Kind').selectOption(kind);
    await dialog(page).getByLabel(field, { exact: true }).fill(value);
    await button(page, 'Save check').click();
    await expect(dialog(page)).toBeHidden();
  }
  await button(page, 'Run checks').click();
  await expect(statusLine(page)).toContainText('Verified');
});

test('Needs you takes answers and sends a failure back, in place', { tag: '@phone' }, async ({ page, app, agent }) => {
  await app.open('/needs-you');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  const task = await app.create({ agentId: agent.id, checks: [command('Greets', 'grep -q bonjour README.md')] });
  const first = await agent.nextTurn();
  const permission = first.ask('Edit the README');
  await expect(page.getByRole('link', { name: /Needs you.*1 waiting/ })).toBeVisible();
  await button(page, 'Yes').click();
  expect(await permission).toMatchObject({ optionId: 'reject' });
  await first.tool('ask_user', { question: 'Which language?', choices: ['French', 'Dutch'] });
  first.end();
  await button(page, 'French').click();

  const second = await agent.nextTurn();
  expect(second.text).toContain('French');
  const readme = join(agent.paramsOf('session/new')[0].cwd, 'README.md');
  writeFileSync(readme, 'hallo\n');
  second.end();
  await expect(region(page, 'Needs attention')).toContainText('A check failed');
  await button(page.getByRole('article', { name: task.title }), 'Send to agent').click();

  const third = await agent.nextTurn();
  expect(third.text).toContain('grep -q bonjour');
  writeFileSync(readme, 'bonjour\n');
  third.end();
  await expect(region(page, 'To review')).toContainText(/Ready for review.*Verified/);
  await button(page, 'Move to Done').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
});

test('a blocker gets a reply, a finding a note, and a check is edited and removed', { tag: '@slow' }, async ({
  page,
  app,
  agent,
  scratch,
}) => {
  const repositories = [{ path: scratch.repository({ 'cart.test.js': '' }) }];
  await app.create({ agentId: agent.id, repositories, checks: [{ kind: 'file', path: 'notes.md' }] });
  const first = await agent.nextTurn();
  await first.tool('record_section', { status: 'blocked', summary: 'Stuck', blocker: 'May the old test go?' });
  first.end();
  await app.open('/needs-you');
  await button(page, 'Reply…').click();
  await page.getByLabel('Your reply').fill('It may');
  await button(page, 'Send reply').click();
  const second = await agent.nextTurn();
  expect(second.text).toBe('It may');
  const { cwd } = agent.paramsOf('session/new')[0];
  renameSync(join(cwd, 'cart.test.js'), join(cwd, 'notes.md'));
  writeFileSync(join(cwd, 'notes.md'), 'Gone');
  second.end();

  const row = page.getByRole('article').filter({ hasText: 'A test file was deleted' });
  await row.getByRole('link', { name: 'A task' }).click();
  // The inbox's row can show the findings too, until the task's page has taken its place.
  await expect(statusLine(page)).toBeVisible();
  await button(region(page, 'Open findings'), 'Accept with a note…').click();
  await page.getByLabel('Note', { exact: true }).fill('I allowed it');
  await button(dialog(page), 'Accept').click();
  await expect(region(page, 'Accepted findings')).toContainText(/Accepted by Owner.*I allowed it/);

  const checks = region(page, 'Checks');
  await checks.getByRole('button', { name: /^notes.md/ }).click();
  await button(page, 'Edit notes.md').click();
  await page.getByLabel('Kind').selectOption('external');
  await page.getByLabel('Name', { exact: true }).fill('Builder');
  await button(page, 'Save check').click();
  await checks.getByRole('button', { name: 'Waits for CI' }).click();
  await button(page, 'Remove Builder').click();
  await button(dialog(page), 'Remove').click();
  await expect(region(page, 'Gaps')).toContainText('The task has no checks');
});

test('a suggested check and a CI token are made in Settings, and a task needs no repository', { tag: '@slow' }, async ({
  page,
  app,
  program,
  scratch,
}) => {
  const path = scratch.repository({ 'package.json': '{"scripts": {"lint": "true"}}' }, 'site');
  const repository = await program.api.project.saveRepository.mutate({ path });
  await app.open('/settings');
  await button(page, 'Add the check npm run lint').click();
  await expect(button(region(page, 'Checks of site'), 'Edit npm run lint')).toBeVisible();
  const elsewhere = { repositoryId: repository.id, check: { kind: 'file', name: 'Notes', path: 'notes.md' } };
  const { checkId } = await program.api.proof.saveRepositoryCheck.mutate(elsewhere);
  await expect(button(page, 'Edit Notes')).toBeVisible();
  await program.api.proof.removeCheck.mutate({ checkId });
  await expect(button(page, 'Edit Notes')).toBeHidden();

  await page.getByRole('link', { name: 'Connections' }).click();
  await button(page.getByRole('region', { name: 'CI tokens' }), 'New token').click();
  await dialog(page).getByLabel('Name').fill('Builder');
  await button(page, 'Create token').click();
  const token = await page.getByRole('figure', { name: 'Token', exact: true }).locator('pre').textContent();
  await expect(page.getByRole('figure', { name: 'Example for your CI' })).toContainText(`Bearer ${token}`);
  await button(page, 'Copy: Token').click();
  await expect(page.getByText('Copied', { exact: true })).toBeVisible();

  await button(page, 'New task').click();
  await page.getByLabel('What should the agent do?').fill('Write a report');
  await expect(dialog(page)).toContainText('The repository’s own run too: npm run lint.');
  await button(page, 'Use no repository').click();
  await dialog(page).getByLabel('Checks', { exact: true }).fill('test -s report.md');
  await dialog(page).getByLabel('Agent', { exact: true }).selectOption('demo');
  await button(page, 'Start task').click();
  await expect(statusLine(page)).toContainText('0/1 check');
  await showPanel(page, 'Files');
  await expect(page.getByText('This task has no repository')).toBeVisible();
});
