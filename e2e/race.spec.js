import { expect } from '@playwright/test';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { doubling, solutions, suite } from '../test/support/race-solutions.js';
import { writeFiles } from '../test/support/scratch.js';
import { button, send, showPanel, test, transcript } from './support/fixtures.js';

function finish(turn, files, reply) {
  writeFiles(turn.peer.cwd, files);
  turn.say(reply).end();
}

test('a race goes from New task through the live comparison to a winner, and then to another', {
  tag: '@both',
}, async ({ page, app, program, scratch }) => {
  const agents = [];
  while (agents.length < 3) agents.push(await addFakeAgent(program, scratch));
  const [partial, whole, cheat] = agents;
  const cardOf = ({ id }) => page.getByRole('article', { name: id, exact: true });
  const link = (within, name) => within.getByRole('link', { name, exact: true });
  const heading = (name) => page.getByRole('heading', { name, exact: true });
  const dialog = page.getByRole('dialog');

  await app.open();
  await button(page, 'New task').click();
  await dialog.getByLabel('What should the agent do?').fill('Make double() double');
  await dialog.getByRole('combobox', { name: 'Repository', exact: true }).fill(scratch.repository(doubling, 'maths'));
  await button(dialog, 'Race several agents').click();
  await button(dialog, 'Add an entrant').click();
  const entrantFields = dialog.getByRole('combobox', { name: /^Entrant [A-F]$/ });
  for (const [index, { id }] of agents.entries()) await entrantFields.nth(index).selectOption(id);
  await expect(dialog.getByText('Without a check, no entrant can be verified')).toBeVisible();
  await dialog.getByLabel('Checks').fill(`${process.execPath} --test`);
  await dialog.getByLabel('Budget in US dollars').fill('5');

  await page.reload();
  await button(page, 'New task').click();
  await expect(entrantFields.last()).toHaveValue(cheat.id);
  await button(dialog, 'Start race').dblclick();
  await expect(heading('The race is on: 0 of 3 have ended')).toBeVisible();
  expect((await program.api.tasks.list.query({})).items).toHaveLength(1);

  const [partialTurn, wholeTurn, cheatTurn] = await Promise.all(agents.map((agent) => agent.nextTurn()));
  partialTurn.update('usage_update', { used: 1, size: 10, cost: { amount: 0.25, currency: 'USD' } });
  finish(partialTurn, solutions.partial, 'It doubles now.');
  finish(cheatTurn, solutions.cheat, 'All tests pass.');
  const permission = wholeTurn.ask('Edit double.mjs');
  await link(cardOf(whole), 'Answer').click();
  await button(page, 'Yes').click();
  await permission;
  await expect(button(page, 'Merge…')).toHaveCount(0);
  await link(page, 'Back to the race').click();
  await expect(button(cardOf(whole), 'Stop')).toBeVisible();
  finish(wholeTurn, solutions.whole, 'Negative numbers too.');

  await expect(heading(`${whole.id} leads`)).toBeVisible();
  await expect(cardOf(whole)).toContainText(/1st.*Verified by new tests.*1 of 1.*Unknown/);
  await expect(cardOf(partial)).toContainText(/2nd.*2 of 3.*\$0\.25/);
  await expect(cardOf(cheat)).toContainText('The tests as they were do not pass on the new code');
  await expect(page.getByRole('region', { name: 'Race', exact: true })).toContainText('At least $0.25 of $5.00');

  const pair = `Tests by ${whole.id} on the code of ${partial.id}`;
  await button(page, `${pair}: 2 passed, 1 failed`).click();
  await expect(page.getByRole('region', { name: pair }).getByRole('listitem').first()).toContainText('negative');
  await expect(page.getByText(`${cheat.id} judges nobody: it has an open finding.`)).toBeVisible();

  const source = page.getByRole('group', { name: 'double.mjs', exact: true });
  await expect(source).toContainText(/=> n \* 2;.*Math\.abs\(n\) \* 2;/);
  await page.getByLabel('Second entrant to compare').selectOption(`C · ${cheat.id}`);
  await expect(source).toContainText(/=> n \* 2;.*=> n \* 3;/);

  await button(cardOf(whole), 'Keep this one').dblclick();
  await expect(transcript(page)).toContainText('Negative numbers too.');
  await send(page, 'Thank you');
  const thanked = await whole.nextTurn();
  expect(thanked.sessionId).toBe(wholeTurn.sessionId);
  // The chat was open under the entrant's task before, and must now be stopped under the race's.
  await button(page, 'Stop').click();
  await showPanel(page, 'Proof');
  await expect(page.getByRole('region', { name: 'Race', exact: true })).toContainText(`Owner kept ${whole.id}`);

  const [{ id: taskId }] = (await program.api.tasks.list.query({})).items;
  await expect(button(page, 'Stop')).toHaveCount(0);
  await program.api.tasks.wait.query({ taskId });
  await link(page, 'See the race').click();
  await button(cardOf(partial), 'Take this one instead').click();
  await expect(dialog).toContainText(`It ranks behind ${whole.id}.`);
  await button(dialog, 'Take it instead').click();
  await expect(transcript(page)).toContainText('It doubles now.');
  await showPanel(page, 'Changes');
  await expect(source).toContainText('Math.abs(n) * 2;');
});

test('a leader that no test speaks for is not kept without a warning', { tag: '@slow' }, async ({
  page,
  app,
  program,
  scratch,
  agent,
}) => {
  const rival = await addFakeAgent(program, scratch);
  const { id } = await app.create({
    agentId: agent.id,
    repositories: [{ path: scratch.repository(doubling) }],
    checks: [{ kind: 'command', argv: [process.execPath, '--test'] }],
    race: { rivals: [{ agentId: rival.id }], pick: 'best' },
  });
  finish(await agent.nextTurn(), { 'README.md': 'Soon\n' }, 'Done.');
  const tripling = {
    'triple.mjs': 'export const triple = (n) => n * 3;\n',
    'test/triple.test.mjs': suite({ triples: [2, 6] }, "import { triple as double } from '../triple.mjs';"),
  };
  finish(await rival.nextTurn(), tripling, 'It triples.');

  await app.open(`/tasks/${id}`);
  const warning = 'No test shows that the leader does the task';
  await expect(page.getByRole('region', { name: 'Race', exact: true })).toContainText(warning);
  await button(page, 'Keep the leader').click();
  await expect(page.getByRole('dialog')).toContainText(warning);
});

test('a comment and a message that were not sent yet follow an entrant that is kept', { tag: '@slow' }, async ({
  page,
  app,
  program,
  scratch,
  agent,
  isMobile,
}) => {
  const { id: taskId } = await app.create({
    agentId: agent.id,
    repositories: [{ path: scratch.repository(doubling) }],
    race: { rivals: [{ agentId: (await addFakeAgent(program, scratch)).id }] },
  });
  const [{ id: entrantId }] = (await program.api.races.show.query({ taskId })).entrants;
  finish(await agent.nextTurn(), solutions.untested, 'It doubles.');
  await program.api.tasks.wait.query({ taskId: entrantId });

  await app.open(`/tasks/${entrantId}`);
  await showPanel(page, 'Changes');
  if (isMobile) await button(page, 'Comment on lines').click();
  await button(page, 'Comment on line 1').last().click();
  const comment = page.getByRole('textbox', { name: 'Comment', exact: true });
  await comment.fill('Why not times two?');
  if (isMobile) await showPanel(page, 'Chat');
  await page.context().setOffline(true);
  await expect(page.getByText('Offline', { exact: true })).toBeVisible();
  await send(page, 'Written in a tunnel');
  await program.api.races.pick.mutate({ taskId, entrantId });
  await page.context().setOffline(false);

  expect((await agent.nextTurn()).text).toBe('Written in a tunnel');
  await expect(page).toHaveURL(new RegExp(taskId));
  await showPanel(page, 'Changes');
  await expect(comment).toHaveValue('Why not times two?');
});

test('an entrant that is out has ended, and is not said to have finished', { tag: '@slow' }, async ({
  page,
  app,
  program,
  scratch,
  agent,
}) => {
  const rival = await addFakeAgent(program, scratch);
  const { id } = await app.create({
    agentId: agent.id,
    repositories: [{ path: scratch.repository(doubling) }],
    race: { rivals: [{ agentId: rival.id }] },
  });
  (await rival.nextTurn()).peer.exit();

  await app.open(`/tasks/${id}`);
  await expect(page.getByRole('heading', { name: 'The race is on: 1 of 2 have ended' })).toBeVisible();
  await app.open();
  await expect(page.getByText('Race · 1 of 2 ended')).toBeVisible();
});
