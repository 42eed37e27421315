import { expect } from '@playwright/test';
import { button, composer, test, transcript } from './support/fixtures.js';

const link = (within, name) => within.getByRole('link', { name, exact: true });
const nodeRow = (page, id) => page.getByRole('list', { name: 'Nodes' }).getByRole('listitem', { name: id });
const runStatus = (page) => page.getByRole('main').locator('header').getByRole('status');

const schedule = (program, app, agent, fields) =>
  program.api.schedules.create.mutate({
    requestKey: 'key',
    name: 'Release',
    prompt: 'Ship it',
    workspace: app.repository,
    schedule: { type: 'now' },
    nodes: [{ id: 'build', prompt: 'Build it', executorId: agent.id }],
    ...fields,
  });

test('a diamond is drawn in the form, runs its middle together, and opens a node’s chat', async ({
  page,
  app,
  agent,
}) => {
  const node = (number) => page.getByRole('group', { name: `Node ${number}` });
  await app.open();
  await link(page, 'Runs').click();
  await link(page, 'Schedule a task').click();
  await page.getByLabel('Name').fill('Upkeep');
  await page.getByLabel('Goal').fill('Keep it tidy');
  await page.getByLabel('Workspace').fill('/no/such/folder');
  const diamond = { audit: [], fix: ['audit'], document: ['audit'], summarise: ['fix', 'document'] };
  for (const [index, [id, parents]] of Object.entries(diamond).entries()) {
    if (index > 0) await button(page, 'Add node').click();
    await node(index + 1)
      .getByLabel('Id', { exact: true })
      .fill(id);
    await node(index + 1)
      .getByLabel('Prompt')
      .fill(`Please ${id}`);
    await node(index + 1)
      .getByLabel('Agent')
      .selectOption(agent.id);
    for (const name of parents)
      await node(index + 1)
        .getByRole('checkbox', { name })
        .check();
  }
  await expect(node(1).getByRole('checkbox', { name: 'summarise' })).toBeDisabled();
  await expect(page.getByRole('region', { name: 'Permission requests will be refused' })).toContainText(agent.id);
  await button(page, 'Run now').click();
  await expect(page.getByText('is not a directory on the server')).toBeVisible();

  await page.reload();
  await page.getByLabel('Workspace').fill(app.repository);
  await button(page, 'Run now').click();
  (await agent.nextTurn()).say('Two findings').end();
  const middle = [await agent.nextTurn(), await agent.nextTurn()];
  await expect(nodeRow(page, 'audit')).toContainText(/Delivered.*Unreviewed.*Two findings/);
  await expect(nodeRow(page, 'document')).toContainText('Running');
  await expect(nodeRow(page, 'summarise')).toContainText('Pending');

  await link(page, 'Open the chat of fix').click();
  await expect(transcript(page)).toContainText('Please fix');
  await expect(page.getByRole('region', { name: 'The run leads this chat' })).toBeVisible();
  await expect(composer(page)).toBeHidden();
  for (const turn of middle) turn.say('Done').end();
  (await agent.nextTurn()).say('All is tidy').end();
  await expect(button(page, 'Resume')).toBeVisible();
  await expect(transcript(page)).toContainText('Please fix');

  await link(page, 'Back to the run').click();
  await expect(runStatus(page)).toContainText('Succeeded');
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('All is tidy');
});

test('a coordinator’s question is answered from Needs you, and the cancelled run is reconciled', {
  tag: '@phone',
}, async ({ page, app, agent, program }) => {
  await app.open('/needs-you');
  const { id } = await schedule(program, app, agent, { coordinator: agent.id });
  const asking = await agent.nextTurn();
  await asking.tool('request_input', { question: 'Which <b>branch</b>?' });
  asking.end();
  const question = page.getByRole('article', { name: 'Release' });
  await expect(question).toContainText('Which <b>branch</b>?');
  await expect(page.getByRole('link', { name: /Needs you/ })).toContainText('1');
  await question.getByLabel('Your answer').fill('The stable one');
  await button(question, 'Send answer').click();
  await expect(question).toBeHidden();
  const answered = await agent.nextTurn();
  expect(answered.text).toContain('The stable one');

  await answered.tool('converse', { nodeId: 'build' });
  await agent.nextTurn();
  await app.open(`/tasks/${id}`);
  await button(page, 'Cancel run').click();
  await button(page.getByRole('dialog'), 'Cancel run').click();
  await expect(nodeRow(page, 'build')).toContainText('Interrupted');
  await button(page, 'Reconcile…').click();
  await page.getByLabel('What you found').fill('Nothing was written');
  await button(page, 'Reconcile').click();
  await expect(page.getByText('Reconciled by Owner')).toBeVisible();
});

test('a schedule pauses and resumes, and Settings guards its agent and connects a client', { tag: '@slow' }, async ({
  page,
  app,
  agent,
  program,
}) => {
  await schedule(program, app, agent, { schedule: { type: 'cron', expression: '0 9 1 * *', timezone: 'Asia/Tokyo' } });
  await app.open('/runs');
  await page.getByText('On day 1 of every month at 09:00').click();
  const header = page.getByRole('main').locator('header').first();
  const status = (name) => header.getByText(name).or(header.getByRole('img', { name }));
  await button(page, 'Pause').click();
  await expect(status('Paused')).toBeVisible();
  await button(page, 'Resume').click();
  await expect(status('Next run')).toBeVisible();

  await app.open('/settings');
  await button(page, `Actions for ${agent.id}`).click();
  await page.getByRole('menuitem', { name: 'Disable' }).click();
  await expect(link(page.getByRole('dialog'), 'Release')).toBeVisible();
  await button(page, 'Cancel').click();

  await link(page, 'Connections').click();
  const tokens = page.getByRole('region', { name: 'Personal tokens' });
  await page.getByRole('combobox', { name: 'Client' }).selectOption('json');
  await button(tokens, 'New token').click();
  await page.getByRole('dialog').getByLabel('Name').fill('laptop');
  await button(page, 'Create token').click();
  const settings = await tokens.getByRole('figure', { name: 'MCP settings' }).locator('pre').textContent();
  const { url, headers } = JSON.parse(settings).mcpServers.taskproof;
  const listTools = () =>
    fetch(url, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
    });
  expect(await (await listTools()).text()).toContain('task_create');
  await button(tokens, 'Revoke laptop').click();
  await button(page, 'Revoke').click();
  await expect(tokens).toContainText('No tokens yet');
  expect((await listTools()).status).toBe(401);
});

test('the form schedules for later, at an interval and by the calendar, and a schedule is cancelled', {
  tag: '@slow',
}, async ({ page, app }) => {
  const choose = (name, value) => page.getByRole('combobox', { name, exact: true }).selectOption(value);
  async function submit(type, fill, words) {
    await app.open('/runs');
    await link(page, 'Schedule a task').click();
    await page.getByLabel('Name').fill(type);
    await page.getByLabel('Goal').fill('Keep it tidy');
    await choose('Workspace', app.repository);
    await page.getByLabel('Prompt').fill('Tidy up');
    await page.getByRole('group', { name: 'Node 1' }).getByLabel('Agent').selectOption('demo');
    await choose('Runs', type);
    await fill();
    await button(page, 'Schedule').click();
    await expect(button(page, 'Pause')).toBeVisible();
    await expect(page.getByRole('main')).toContainText(words);
  }
  await app.create();
  const later = `${new Date().getFullYear() + 2}-03-04T05:06`;
  const interval = async () => {
    await choose('Unit', 'hours');
    await page.getByRole('spinbutton', { name: 'Every' }).fill('6');
    await page.getByLabel('First run').fill(later);
  };
  const calendar = async () => {
    await page.getByRole('textbox', { name: 'Cron expression' }).fill('0 9 * * 1-5');
    await choose('Time zone', 'Asia/Tokyo');
  };
  await submit('once', () => page.getByLabel('Time', { exact: true }).fill(later), /Once, on Mar 4.*5:06/);
  await submit('interval', interval, 'Every 6 hours');
  await submit('cron', calendar, 'Every weekday at 09:00 (Asia/Tokyo)');

  await button(page, 'Cancel schedule').click();
  await button(page.getByRole('dialog'), 'Cancel schedule').click();
  await expect(page.getByText('Schedule cancelled')).toBeVisible();
  await expect(button(page, 'Pause')).toBeHidden();
});
