import { expect } from '@playwright/test';
import { writeFiles } from '../test/support/scratch.js';
import { button, composer, doneStatus, showPanel, test, transcript } from './support/fixtures.js';

const cart = ['export function total(items) {', '  let sum = 0;', '  return sum;', '}', ''];
const commentField = (within) => within.getByRole('textbox', { name: 'Comment', exact: true });
const threadOn = (page, place) => page.getByRole('article', { name: `Thread: ${place}` }).first();

/** A task whose agent has written cart.js. */
async function writtenTask({ app, agent, program }) {
  const { id: taskId } = await app.create({ agentId: agent.id });
  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'cart.js': cart.join('\n') });
  turn.say('I wrote the cart.').end();
  await program.api.tasks.wait.query({ taskId });
  return { taskId, cwd: turn.peer.cwd, url: `${program.url}/tasks/${taskId}` };
}

test('a thread is shared live, survives a reload while half typed, follows its line and goes out of date', async ({
  page,
  app,
  agent,
  program,
  teammate: { page: ana },
}) => {
  const { taskId, cwd, url } = await writtenTask({ app, agent, program });
  await page.goto(url);
  await showPanel(page, 'Changes');
  await button(page, 'Comment on line 2').click();
  await commentField(page).pressSequentially('<b>Cents</b>, @A');
  await expect(page.getByRole('option', { name: '@Ana' })).toBeVisible();
  await commentField(page).press('Tab');
  await showPanel(page, 'Files');
  await showPanel(page, 'Changes');
  await page.reload();
  await expect(commentField(page)).toHaveValue('<b>Cents</b>, @Ana ');
  await button(page, 'Add comment').dblclick();
  await expect(threadOn(page, 'cart.js:2')).toContainText('<b>Cents</b>, @Ana');

  const [thread, ...doubles] = await program.api.comments.list.query({ taskId });
  expect(doubles).toEqual([]);
  await ana.goto(`${url}?thread=${thread.id}`);
  await expect(threadOn(ana, 'cart.js:2')).toContainText('Owner');
  await expect.poll(async () => (await program.api.tasks.get.query({ taskId })).review.mentions).toEqual([]);
  await button(threadOn(ana, 'cart.js:2'), 'Reply').click();
  await threadOn(ana, 'cart.js:2').getByRole('textbox', { name: 'Reply' }).fill('Yes, as `BigInt`');
  await button(threadOn(ana, 'cart.js:2'), 'Add reply').click();
  await expect(threadOn(page, 'cart.js:2')).toContainText('Yes, as BigInt');

  writeFiles(cwd, { 'cart.js': ['// Prices', '', ...cart].join('\n') });
  await expect(threadOn(page, 'cart.js:4')).not.toContainText('Outdated');
  writeFiles(cwd, { 'cart.js': cart.with(1, '  let sum = 0n;').join('\n') });
  await expect(threadOn(page, 'cart.js:2')).toContainText(/Outdated.*let sum = 0;/);

  await button(threadOn(ana, 'cart.js:2'), 'Resolve').click();
  await expect(button(page, 'All threads resolved')).toBeVisible();
  expect(agent.prompts).toHaveLength(1);
});

test('a note takes what was typed for the agent, and reaches only people', { tag: '@phone' }, async ({
  page,
  app,
  agent,
  program,
  teammate: { page: ana },
}) => {
  const { url } = await writtenTask({ app, agent, program });
  await Promise.all([page.goto(url), ana.goto(url)]);
  await composer(page).fill('@Ana does this look right?');
  await button(page, 'Note').click();
  const field = page.getByRole('textbox', { name: 'Note' });
  await expect(field).toHaveValue('@Ana does this look right?');
  await button(page, 'Add note').click();
  await expect(transcript(ana).getByRole('article', { name: 'Note' })).toContainText('@Ana does this look right?');

  await field.fill('Add a test');
  await button(page, 'Write to the agent instead').click();
  await button(page, 'Send').click();
  const turn = await agent.nextTurn();
  expect(turn.prompt).toEqual([{ type: 'text', text: 'Add a test' }]);
  turn.say('Added.').end();
  await expect(transcript(ana)).toContainText(/I wrote the cart.*does this look right.*Add a test.*Added/s);
});

test('comments on a plan go back to the agent, which keeps planning', { tag: '@slow' }, async ({
  page,
  app,
  agent,
  program,
}) => {
  const { id: taskId } = await app.create({ agentId: agent.id, planFirst: true });
  (await agent.nextTurn()).say('# Plan\n\n1. Add a table\n2. Drop the old one').end();
  await app.open(`/tasks/${taskId}`);
  const card = page.getByRole('region', { name: 'Plan to approve' });
  await button(card, 'Comment on the plan').click();
  await button(card, 'Comment on “Drop the old one”').click();
  await commentField(card).fill('Keep it for a release');
  await button(card, 'Add comment').click();
  await expect(threadOn(card, 'On the plan')).toBeVisible();
  await button(card, 'Send to agent').click();
  await button(page, 'Send 1 thread').click();

  const second = await agent.nextTurn();
  expect(second.text).toMatch(/> Drop the old one\nOwner: Keep it for a release/);
  const revised = '1. Add a table\n2. Copy the rows';
  const answer = second.ask('Ready?', { kind: 'switch_mode', rawInput: { plan: revised } });
  await expect(threadOn(card, 'On the plan')).toContainText('Outdated');
  await button(card, 'Comment on “Copy the rows”').click();
  await commentField(card).fill('In batches');
  await button(card, 'Add comment').click();
  await expect(card.getByRole('article')).toHaveCount(2);
  await button(card, 'Send to agent').click();
  await button(page, 'Send 1 thread').click();
  expect(await answer).not.toMatchObject({ optionId: 'reject' });
  second.end();

  const third = await agent.nextTurn();
  expect(third.text).toContain('In batches');
  expect(third.text).not.toContain('Keep it');
  expect(agent.paramsOf('session/set_mode').at(-1).modeId).toBe('plan');
  third.end();
  await program.api.tasks.wait.query({ taskId });
});

test('a required approval is asked for, refused once, and given for the files that the reviewer saw', async ({
  page,
  app,
  agent,
  program,
  teammate: { page: ana },
}) => {
  await program.api.project.saveSettings.mutate({ requiresApproval: true });
  const { taskId, cwd, url } = await writtenTask({ app, agent, program });
  await program.api.tasks.move.mutate({ taskId, step: 'Done' });
  await Promise.all([page.goto(url), ana.goto(url)]);
  await button(page, 'Review…').first().click();
  await expect(page.getByRole('dialog')).toContainText('You made this task');
  await page.getByLabel('Request a review').selectOption({ label: 'Ana' });
  await expect(page.getByRole('dialog')).toContainText('Requested');
  await button(page.getByRole('dialog'), 'Close').last().click();

  const review = ana.getByRole('dialog');
  await button(ana, 'Review…').first().click();
  await review.getByText('Ask for changes').click();
  await button(review, 'Ask for changes').click();
  await expect(review.getByRole('alert')).toContainText('Say what should change');
  await review.getByLabel('Summary').fill('It adds nothing up');
  await button(review, 'Ask for changes').click();
  const asked = transcript(page).getByRole('article', { name: 'Changes requested' });
  await expect(asked).toContainText('It adds nothing up');

  const prepared = ana.waitForResponse(/reviews\.prepare/);
  await button(ana, 'Review…').first().click();
  await prepared;
  writeFiles(cwd, { 'slipped-in.js': 'leak();\n' });
  await button(review, 'Approve').click();
  await expect(review.getByRole('alert')).toContainText('files changed while you were reviewing');
  await button(review, 'Approve').click();
  await expect(doneStatus(page)).toBeVisible();
  await showPanel(page, 'Proof');
  await expect(page.getByRole('region', { name: 'Evidence' })).toContainText(/Asked for changes.*?Review · Ana/);

  await program.api.chat.send.mutate({ taskId, text: 'One more thing' });
  const later = await agent.nextTurn();
  writeFiles(cwd, { 'later.js': 'more();\n' });
  later.end();
  await expect(transcript(page).getByRole('article', { name: 'Approved' })).toContainText('Approved earlier files');
});

test('an override is offered only once a required approval has been given', { tag: '@slow' }, async ({
  page,
  app,
  agent,
  program,
  teammate: { page: ana },
}) => {
  await program.api.project.saveSettings.mutate({ requiresApproval: true });
  const { taskId, url } = await writtenTask({ app, agent, program });
  await program.api.proof.saveTaskCheck.mutate({ taskId, check: { kind: 'command', argv: ['false'] } });
  await program.api.tasks.move.mutate({ taskId, step: 'Done' });
  await Promise.all([page.goto(url), ana.goto(url)]);
  const hold = (within) => within.getByRole('region', { name: 'Cannot move to Done yet' });
  await expect(button(hold(page), 'Review…')).toBeVisible();
  await expect(button(page, 'Override…')).toHaveCount(0);

  const prepared = ana.waitForResponse(/reviews\.prepare/);
  await button(hold(ana), 'Review…').click();
  await prepared;
  await button(ana.getByRole('dialog'), 'Approve').click();
  await expect(button(hold(page), 'Override…')).toBeVisible();
});
