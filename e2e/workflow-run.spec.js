import { expect } from '@playwright/test';
import { workflowTemplates } from '../src/domain/workflow-templates.ts';
import { addWorkflow, completes, works } from '../test/support/workflow.js';
import { button, chooseFromTaskMenu, send, showPanel, test, transcript } from './support/fixtures.js';

const region = (page, name) => page.getByRole('region', { name, exact: true });

test('a retired session resumes without moving the task or becoming primary', { tag: '@phone' }, async ({
  page,
  app,
  program,
  agent,
}) => {
  const { id: workflow } = await program.api.workflows.create.mutate(workflowTemplates.secondOpinion);
  const { id: taskId } = await app.create({ agentId: agent.id, workflow });
  await app.open(`/tasks/${taskId}`);
  const building = await agent.nextTurn();
  building.say('I rounded the total.').end();
  (await agent.nextTurn()).say('No faults found.').end();
  await expect(transcript(page)).toContainText('No faults found.');
  await expect(transcript(page)).toContainText('I rounded the total.');

  await page.getByRole('combobox', { name: 'Chat' }).selectOption({ index: 0 });
  await button(page, 'Resume').click();
  await send(page, 'Why round?');
  const followUp = await agent.nextTurn();
  followUp.say('Cents are whole.').end();
  await expect(transcript(page)).toContainText('Cents are whole.');
  await expect(page.getByText('Follow-up')).toBeVisible();
  expect(followUp.sessionId).toBe(building.sessionId);
  expect(await program.api.tasks.wait.query({ taskId })).toMatchObject({
    step: 'Review',
    sessions: [{ primary: false, followUp: true }, { primary: true }],
  });

  await button(page, 'Hand the workflow to this chat').click();
  await button(page, 'Hand over').click();
  await expect(page.getByText('Follow-up')).toBeHidden();
});

test('an open question holds the step, and a rule’s move to Done waits for a sign-off', async ({
  page,
  other,
  app,
  program,
  agent,
}) => {
  const { id: workflow } = await addWorkflow(program, { Build: works, Done: completes });
  const { id: taskId } = await app.create({ agentId: agent.id, workflow });
  const turn = await agent.nextTurn();
  await turn.tool('ask_user', { question: 'Round <up> or down?', choices: ['Up', 'Down'] });
  turn.end();
  expect(await program.api.tasks.wait.query({ taskId })).toMatchObject({ step: 'Build', pendingMove: null });
  for (const device of [page, other]) {
    await device.goto(`${program.url}/tasks/${taskId}`);
    await expect(region(device, 'Question')).toContainText('Round <up> or down?');
  }

  await button(page, 'Down').click();
  await expect(region(other, 'Question')).toBeHidden();
  const answered = await agent.nextTurn();
  expect(answered.text).toBe('Down');
  answered.end();
  await button(region(page, 'Needs sign-off'), 'Sign off').click();
  await expect(region(other, 'Needs sign-off')).toBeHidden();
  expect(await program.api.tasks.get.query({ taskId })).toMatchObject({ state: 'completed', step: 'Done' });
});

test('subtasks roll up, a dependant waits, and a bulk move sets it off', { tag: '@slow' }, async ({
  page,
  app,
  program,
}) => {
  const { id: workflow } = await addWorkflow(program, { Work: {}, Done: completes }, { name: 'Manual' });
  const parent = await app.create({ title: 'Parent', workflow });
  await app.create({ title: 'First part', parentId: parent.id });
  await app.open(`/tasks/${parent.id}`);
  await showPanel(page, 'Details');
  await expect(region(page, 'Subtasks')).toContainText('0 of 1 completed');

  await chooseFromTaskMenu(page, 'New task from this…');
  await page.getByLabel('What should the agent do?').fill('Afterwards');
  await page.getByLabel('Relation').selectOption('after');
  await button(page, 'Add task').click();
  await expect(region(page, 'Waiting for other tasks')).toBeVisible();
  await showPanel(page, 'Details');
  await button(page, 'Wait for a task').click();
  await page.getByLabel('Task', { exact: true }).selectOption({ label: 'First part' });
  await button(page, 'Wait for it').click();
  await expect(region(page, 'Waits for').getByRole('link')).toHaveText(['Parent', 'First part']);

  await app.open();
  const card = (name) => page.getByRole('article', { name });
  await expect(card('Afterwards')).toContainText('Waits for others');
  await button(page, 'Move tasks from Work').click();
  await button(page, 'Move 3 tasks').click();
  const question = page.getByRole('dialog', { name: 'Complete unfinished work?' });
  await expect(question).toContainText('It still waits for another task');
  await button(question, 'Cancel').click();
  await page.getByRole('checkbox', { name: 'Afterwards' }).uncheck();
  await button(page, 'Move 2 tasks').click();
  await button(question, 'Move anyway').click();
  await expect(card('Parent')).toContainText('1/1');
  await expect(card('Afterwards')).not.toContainText('Waits for others');
});
