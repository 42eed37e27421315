import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { apiClient } from '../test/support/clients.js';
import { inProject, invite } from '../test/support/team.js';
import { addWorkflow, completes, on, starts } from '../test/support/workflow.js';
import { addCookie, button, goTo, test } from './support/fixtures.js';

const row = (page, name) => page.getByRole('article', { name });
const count = (page) => page.getByRole('navigation', { name: 'Main' }).getByRole('img', { name: /^\d+ waiting$/ });

test('each row of Needs you is settled in place, until nothing is left', { tag: '@phone' }, async ({
  page,
  app,
  agent,
  program,
  scratch,
}) => {
  const { api } = program;
  async function work(title, fields, act) {
    const { id: taskId } = await app.create({ title, agentId: agent.id, ...fields });
    const turn = await agent.nextTurn();
    act(turn);
    turn.end();
    await api.tasks.wait.query({ taskId });
    return { taskId };
  }
  const write = (name) => (turn) => writeFileSync(join(turn.peer.cwd, name), 'changed\n');
  const asks = on('on_turn_complete', { type: 'move_to_next', requiresApproval: true });
  const planning = await addWorkflow(program, { Plan: { events: { ...starts, ...asks } }, Later: {}, Done: completes });
  const { id: miaId, headers } = await invite(program, `Mia${Date.now()}`, 'member');
  const mia = apiClient(program.url, { ...headers, ...inProject(program.projectId) });

  await app.open('/needs-you');
  const ready = await work('Round the totals', {}, (turn) => turn.say('The totals are **rounded**.'));
  await work('Plan the sale', { workflow: planning.id }, (turn) => turn.say('1. Halve the prices'));
  await work('Lint', { checks: [{ kind: 'command', argv: ['false'] }] }, write('README.md'));
  const repositories = [{ path: scratch.repository({ 'jest.config.js': '' }) }];
  const checks = [{ kind: 'file', path: 'jest.config.js' }];
  await work('Configure', { repositories, checks }, write('jest.config.js'));
  const dropped = await app.create({ title: 'Dropped', step: 'Backlog' });
  await app.create({ title: 'Afterwards', step: 'Backlog', after: [dropped.id] });
  await api.tasks.cancel.mutate({ taskId: dropped.id });
  await mia.comments.start.mutate({ ...ready, subject: { kind: 'note' }, text: '@Owner is <b>this</b> right?' });
  await expect(count(page)).toHaveText('6');
  await expect(page).toHaveTitle('(6) Taskproof');

  const mentions = page.getByRole('region', { name: 'Mentions' });
  await expect(mentions).toContainText('is <b>this</b> right?');
  await button(mentions, 'Dismiss').click();
  await expect(mentions).toBeHidden();

  await expect(row(page, 'Afterwards')).toContainText('It waits for “Dropped”, which was cancelled.');
  await button(page, 'Go on without it').click();
  await expect(row(page, 'Afterwards')).toBeHidden();

  await button(row(page, 'Lint'), 'Override…').click();
  await page.getByLabel('Reason').fill('The linter is wrong');
  await button(page, 'Override and complete').click();
  await expect(row(page, 'Lint')).toBeHidden();

  await button(row(page, 'Configure'), '1 finding').click();
  await button(row(page, 'Configure'), 'Accept').click();
  await button(row(page, 'Configure'), 'Move to Done').click();

  await expect(row(page, 'Plan the sale').getByRole('listitem')).toHaveText('Halve the prices');
  await button(page, 'Move to Later').click();
  await button(row(page, 'Plan the sale'), 'Sign off').click();

  await expect(page.getByRole('article')).toHaveText([/The totals are rounded\./]);
  await api.tasks.assign.mutate({ ...ready, person: miaId });
  await expect(count(page)).toBeHidden();
  await button(page, 'See 1 waiting for others').click();
  await page.reload();
  await expect(row(page, 'Round the totals').getByRole('img', { name: 'Assigned to Mia' })).toBeVisible();
  await button(page, 'Sign off').click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  expect(await api.tasks.get.query(ready)).toMatchObject({ state: 'completed', verdict: 'signed_off' });
});

test('two people discuss a task and one approves it, which empties both inboxes', { tag: '@slow' }, async ({
  page,
  guest: miasPage,
  app,
  program,
}) => {
  const name = `Mia${Date.now()}`;
  const { headers } = await invite(program, name, 'member');
  await addCookie(miasPage.context(), program.url, headers);
  const mia = apiClient(program.url, { ...headers, ...inProject(program.projectId) });
  const { id: taskId } = await app.create({ title: 'Round the totals' });
  await miasPage.goto(`${program.url}/needs-you`);
  await app.open('/needs-you');

  await button(row(page, 'Round the totals'), 'Review…').click();
  await expect(miasPage.getByText('Nothing needs you')).toBeVisible();
  await page.getByRole('dialog').getByRole('combobox').selectOption(name);
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await expect(row(miasPage, 'Round the totals')).toContainText('Owner asked for your review');

  await mia.comments.start.mutate({ taskId, subject: { kind: 'note' }, text: 'Half up, @Owner?' });
  await page.getByRole('link', { name: 'Half up, @Owner?' }).click();
  await expect(page).toHaveURL(new RegExp(`/tasks/${taskId}\\?thread=\\w+$`));
  await expect(page.getByText('Half up')).toBeInViewport();
  await expect(page).toHaveTitle('Round the totals · Taskproof');

  await program.api.comments.start.mutate({ taskId, subject: { kind: 'note' }, text: `Yes, @${name}` });
  await expect(miasPage).toHaveTitle('(2) Taskproof');
  await miasPage.getByRole('link', { name: 'Board', exact: true }).click();
  await expect(miasPage.getByRole('searchbox')).toBeVisible();
  await expect(miasPage).toHaveTitle('(2) Taskproof');
  await miasPage.goBack();
  await button(miasPage, 'Review…').click();
  await button(miasPage.getByRole('dialog'), 'Approve').click();
  await expect(miasPage.getByText('Nothing needs you')).toBeVisible();
  await page.getByRole('link', { name: 'Needs you' }).click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await expect(count(page)).toBeHidden();
});

test('a board that names its workflow in the address does not cancel a link that was just followed', async ({
  page,
  app,
  program,
}) => {
  await app.create({ step: 'Backlog' });
  await app.open();
  await expect(page.getByRole('article')).toBeVisible();
  const held = [];
  await page.route(/\/tasks.*\.txt/, (route) => held.push(route), { times: 1 });
  await goTo(page, 'All tasks');
  await expect.poll(() => held.length).toBe(1);
  await addWorkflow(program, { Open: {}, Done: completes });
  await expect(page.getByRole('combobox', { name: 'Workflow', exact: true })).toBeVisible();
  await held[0].continue();
  await expect(page).toHaveURL(/\/tasks$/);

  await goTo(page, 'Board');
  await expect(page).toHaveURL(/\?workflow=/);
});

test('the list spans workflows, follows changes, and keeps its filter in the address', { tag: '@slow' }, async ({
  page,
  other,
  app,
  program,
}) => {
  const chores = await addWorkflow(program, { Open: {}, Done: completes });
  const { id: taskId } = await app.create({ title: 'Sweep', prompt: 'the R&D floor', workflow: chores.id });
  await app.create({ title: 'Paint', step: 'Backlog' });
  await app.open();
  await goTo(page, 'All tasks');
  await expect(page.getByRole('article')).toHaveText([/Paint/, /Sweep/]);

  await page.getByLabel('Filter by status').selectOption('Cancelled');
  await expect(page.getByText('No task matches')).toBeVisible();
  await program.api.tasks.cancel.mutate({ taskId });
  await page.getByRole('searchbox').fill('r&d');
  await expect(page).toHaveURL(/\/tasks\?search=r%26d&status=cancelled$/);
  await other.goto(page.url());
  await row(other, 'Sweep').getByRole('link').click();
  await other.getByRole('link', { name: 'Back' }).click();
  await expect(other.getByRole('searchbox')).toHaveValue('r&d');
  await expect(other.getByRole('article')).toHaveText([/Sweep/]);

  await page.getByLabel('Filter by workflow').selectOption(chores.id);
  await page.getByRole('link', { name: 'Show as a board' }).click();
  await expect(page.getByRole('region', { name: 'Open' })).toContainText('Sweep');
  await expect(page.getByLabel('Filter by status')).toHaveValue('cancelled');
});
