import { expect } from '@playwright/test';
import { addWorkflow, completes, reshape, starts } from '../test/support/workflow.js';
import { button, showPanel, test } from './support/fixtures.js';

test('a workflow goes through its failures without a dead end', { tag: '@slow' }, async ({
  page,
  app,
  program,
  agent,
  isMobile,
}) => {
  const flow = await addWorkflow(program, { Build: { events: starts }, Wait: {}, Review: {}, Done: completes });
  const stored = async () => (await program.api.workflows.list.query()).find(({ id }) => id === flow.id);
  const stateOf = async ({ id }) => (await program.api.tasks.get.query({ taskId: id })).state;
  const colleagueSaves = (changes) => reshape(program, flow, { Build: {}, Wait: {}, Review: {}, Done: {}, ...changes });
  const dialog = page.getByRole('dialog');
  const steps = page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
  const prompt = page.getByLabel('Prompt', { exact: true });
  const showSteps = async () => {
    await expect(button(page, 'Discard')).toBeVisible();
    if (await button(page, 'All steps').isVisible()) await button(page, 'All steps').click();
  };
  const openStep = async (name) => {
    await showSteps();
    await steps.filter({ hasText: name }).getByRole('button').first().click();
  };
  const save = async () => {
    await button(page, 'Save').click();
    await expect(page.getByText('Unsaved changes')).toBeHidden();
  };
  await app.open(`/workflows/${flow.id}`);

  await test.step('a clash shows both versions, and either choice keeps all the other edits', async () => {
    await openStep('Review');
    await prompt.fill('My review');
    await openStep('Build');
    await prompt.fill('My build');
    await colleagueSaves({ Build: { prompt: 'Their build' }, Wait: { prompt: 'Their wait' } });
    const clashes = page.getByRole('list', { name: 'Changes that clash' }).getByRole('listitem');
    await expect(clashes).toHaveText([/Build: Prompt.*My build.*Their build/]);
    await button(page, 'Load theirs').click();
    await button(dialog, 'Cancel').click();
    await expect(prompt).toHaveValue('My build');
    await button(page, 'Load theirs').click();
    await button(dialog, 'Load theirs').click();
    await expect(prompt).toHaveValue('Their build');

    await colleagueSaves({ Review: { prompt: 'Their review' } });
    await button(page, 'Keep mine').click();
    await button(page, 'Discard').click();
    await button(page, 'Undo').click();
    await save();
    expect((await stored()).steps.map((step) => step.prompt)).toEqual(['Their build', 'Their wait', 'My review', '']);
  });

  await test.step('a new step keeps completion, and ending it is warned of', async () => {
    await showSteps();
    await button(page, 'Add step').click();
    await openStep('Done');
    const completion = page.getByRole('checkbox', { name: 'Complete the task on entering' });
    await completion.uncheck();
    await expect(page.getByText('no step completes tasks')).toBeVisible();
    await completion.check();

    await openStep('Wait');
    const trigger = page.getByRole('region', { name: 'When all subtasks have finished' });
    await button(trigger, 'Add action').click();
    await page.getByRole('menuitem', { name: 'Move to the next step' }).click();
    await trigger.getByRole('checkbox', { name: 'Only if all completed' }).check();
    await save();
    expect((await stored()).steps).toMatchObject([
      { name: 'Build' },
      { events: { on_children_completed: [{ onlyIfAllCompleted: true }] } },
      { name: 'Review' },
      { name: 'New step' },
      { name: 'Done' },
    ]);
  });

  await test.step('a step that holds a checked task is deleted into Done', async () => {
    const checked = await app.create({
      workflow: flow.id,
      step: 'Review',
      checks: [{ kind: 'command', argv: ['true'] }],
    });
    await openStep('Review');
    await button(page, 'Delete step').click();
    await expect(dialog).toContainText('No agent starts');
    await dialog.getByLabel('Move them to').selectOption('Done');
    await button(dialog, 'Delete step').click();
    await save();
    await expect.poll(() => stateOf(checked)).toBe('completed');
  });

  await test.step('an edited export in UTF-16 replaces the workflow', async () => {
    const { yaml } = await program.api.workflowFiles.export.query({ workflow: flow.id });
    const edited = yaml
      .replace('Their build', 'Plan it, then call show_walkthrough_kandev')
      .replaceAll('allow_manual_move: false', 'allow_manual_move: true');
    await app.open('/workflows');
    await button(page, 'Import').click();
    await page.getByRole('menuitem', { name: 'From a file' }).click();
    const buffer = Buffer.from(`\uFEFF${edited}`, 'utf16le');
    await dialog.getByLabel('Choose a file').setInputFiles({ name: 'flow.yml', mimeType: 'text/yaml', buffer });
    await dialog.getByRole('checkbox', { name: 'Replace workflows' }).click();
    await expect(dialog.getByText('names the tool "show_walkthrough_kandev"')).toBeVisible();
    await button(dialog, 'Import 1 workflow').click();
    await expect(dialog).toBeHidden();
    expect((await stored()).steps[0].prompt).toContain('Plan it');
  });

  await test.step('an agent’s plan is shown, and a parent with an open subtask completes only after a question', async () => {
    const parent = await app.create({ workflow: flow.id, agentId: agent.id });
    const turn = await agent.nextTurn();
    await app.create({ parentId: parent.id, step: 'Wait' });
    await app.open(`/tasks/${parent.id}`);
    await showPanel(page, 'Details');
    await turn.tool('create_task_plan_kandev', { content: '1. Count the **apples**' });
    await expect(page.getByRole('region', { name: 'Plan' })).toContainText('Count the apples');
    turn.end();
    await program.api.tasks.wait.query({ taskId: parent.id });

    const moveToDone = async () => {
      if (isMobile) await button(page, 'Step: Build').click();
      await page.getByRole(isMobile ? 'menuitem' : 'button', { name: 'Done', exact: true }).click();
      await expect(dialog).toContainText('1 subtask is still open');
    };
    await moveToDone();
    await button(dialog, 'Cancel').click();
    expect(await stateOf(parent)).toBe('in_progress');
    await moveToDone();
    await button(dialog, 'Move anyway').click();
    await expect.poll(() => stateOf(parent)).toBe('completed');
  });
});
