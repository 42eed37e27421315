import { expect } from '@playwright/test';
import { screens } from './support/chromium.js';
import { button, composer, test } from './support/fixtures.js';

const steps = (page) => page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
const completion = (page) => page.getByRole('checkbox', { name: 'Complete the task on entering' });
const nameField = (page) => page.getByLabel('Name', { exact: true });
const lastWorkflow = async (program) => (await program.api.workflows.list.query()).at(-1);

/** A phone shows either the steps or one form. */
async function showSteps(page) {
  await expect(button(page, 'Discard')).toBeVisible();
  if (await button(page, 'All steps').isVisible()) await button(page, 'All steps').click();
}

async function openStep(page, name) {
  await showSteps(page);
  await steps(page).filter({ hasText: name }).getByRole('button').first().click();
  await expect(nameField(page)).toHaveValue(name);
}

async function save(page) {
  await button(page, 'Save').click();
  await expect(page.getByText(/^(Unsaved changes|Not saved yet)$/)).toBeHidden();
}

test('only the last step of the draft offers completion, and a dormant flag completes nothing', {
  tag: '@both',
}, async ({ page, app, program, isMobile }) => {
  await app.open('/workflows/new?template=pullRequest');
  await openStep(page, 'Review');
  await expect(completion(page)).toBeHidden();
  await openStep(page, 'Pull request');

  await test.step('the help opens without toggling the box', async () => {
    const about = button(page, 'About completing the task');
    const ways = isMobile ? [() => about.tap()] : [() => about.hover(), () => about.click()];
    const byKeyboard = () => completion(page).press('Tab');
    for (const open of [...ways, byKeyboard]) {
      await open();
      await expect(page.getByRole('tooltip')).toContainText('chat can go on');
      await expect(completion(page)).not.toBeChecked();
      await page.getByRole('heading', { level: 1 }).click();
      await expect(page.getByRole('tooltip')).toBeHidden();
    }
  });

  if (isMobile) {
    await page.setViewportSize({ width: 360, height: 740 });
    expect((await page.locator('label', { has: completion(page) }).boundingBox()).height).toBeGreaterThanOrEqual(44);
    const scrollers = await page.locator('*').evaluateAll((all) =>
      all
        .filter((element) => getComputedStyle(element).overflowY === 'auto')
        .map((element) => [element.scrollHeight > element.clientHeight, element.scrollWidth > element.clientWidth])
        .filter(([down, sideways]) => down || sideways),
    );
    expect(scrollers).toEqual([[true, false]]);
    await expect(button(page, 'Save')).toBeInViewport({ ratio: 1 });
  }

  await completion(page).check();
  await save(page);
  await expect(page).not.toHaveURL(/new/);
  await page.reload();
  await openStep(page, 'Pull request');
  await expect(completion(page)).toBeChecked();

  await test.step('the box follows the last step, and the flag stays behind', async () => {
    if (isMobile) {
      await showSteps(page);
      await button(page, 'Move Pull request up').tap();
    } else {
      const announced = (position) => expect(page.getByText(`Pull request is at position ${position}`)).toBeAttached();
      await button(page, 'Reorder Pull request').press('Space');
      await announced(4);
      await page.keyboard.press('ArrowUp');
      await announced(3);
      await page.keyboard.press('Space');
    }
    await expect(steps(page)).toContainText(['Backlog', 'In progress', 'Pull request', 'Review']);
    await openStep(page, 'Pull request');
    await expect(completion(page)).toBeHidden();
    await openStep(page, 'Review');
    await expect(completion(page)).not.toBeChecked();
    await save(page);
  });

  if (!isMobile) {
    await button(page, 'Reorder Backlog').dragTo(button(page, 'Reorder In progress'), { steps: 5 });
    await expect(steps(page)).toContainText(['In progress', 'Backlog', 'Pull request', 'Review']);
  }

  const workflow = await lastWorkflow(program);
  expect(workflow.steps.map((step) => step.completeTaskOnEnter)).toEqual([false, false, true, false]);
  const { id: taskId } = await app.create({ workflow: workflow.id, step: 'Backlog' });
  for (const step of ['Pull request', 'Review']) {
    await program.api.tasks.move.mutate({ taskId, step });
    expect(await program.api.tasks.wait.query({ taskId })).toMatchObject({ step, state: 'in_progress' });
  }
  page.on('dialog', (warning) => warning.accept());
  await app.open(`/tasks/${taskId}`);
  await expect(composer(page)).toBeEditable();
});

test('a draft outlasts leaving, a failed save and a colleague, and a deleted step’s tasks move', {
  tag: '@slow',
}, async ({ page, app, program }) => {
  const kept = { owner: 'platform' };
  const events = { on_enter: [{ type: 'unknown', name: 'page_someone' }], on_alarm: [{ type: 'move_to_next' }] };
  const { id: workflowId } = await program.api.workflows.create.mutate({
    name: 'Imported',
    steps: [
      { id: 'a', name: 'Inbox' },
      { id: 'b', name: 'Later' },
      { id: 'c', name: 'Doing', kept, events, showInCommandPanel: true },
    ],
  });
  const colleagueRenames = async (name) =>
    program.api.workflows.update.mutate({ workflowId, revision: (await lastWorkflow(program)).revision, name });
  const title = page.getByRole('heading', { level: 1 });
  const dialog = page.getByRole('dialog');

  await app.open(`/workflows/${workflowId}`);
  await openStep(page, 'Doing');
  await expect(page.getByText('page_someone')).toBeVisible();
  await expect(page.getByText('events.on_alarm')).toBeVisible();
  await colleagueRenames('Followed');
  await expect(title).toHaveText('Followed');

  await test.step('a fault and a failed save lose nothing', async () => {
    await nameField(page).fill('');
    await expect(page.getByText('The step needs a name.')).toBeVisible();
    await nameField(page).fill('Mine');
    await page.route('**/workflows.update*', (route) => route.abort());
    await button(page, 'Save').click();
    await expect(page.getByText('The server did not answer')).toBeVisible();
    await page.unrouteAll();
    await expect(nameField(page)).toHaveValue('Mine');
  });

  await test.step('a colleague’s save is merged, and what the editor does not know survives', async () => {
    await colleagueRenames('Theirs');
    await expect(title).toHaveText('Theirs');
    await save(page);
    expect(await lastWorkflow(program)).toMatchObject({
      name: 'Theirs',
      steps: [{}, {}, { name: 'Mine', kept, events, showInCommandPanel: true }],
    });
  });

  await test.step('leaving by a link, by Back or by closing the tab asks first', async () => {
    await button(page, 'Duplicate').click();
    await expect(title).toHaveText('Theirs copy');
    await openStep(page, 'Mine');
    await nameField(page).fill('Unsaved');
    await showSteps(page);
    await page.getByRole('link', { name: 'All workflows' }).click();
    await button(dialog, 'Cancel').click();
    await openStep(page, 'Unsaved');

    const warning = page.waitForEvent('dialog');
    await page.close({ runBeforeUnload: true });
    expect((await warning).type()).toBe('beforeunload');
    await (await warning).dismiss();

    await page.evaluate(() => history.back());
    await button(dialog, 'Discard and leave').click();
    await expect(title).toHaveText('Theirs');
  });

  await test.step('a draft of a workflow that was deleted can be saved as a new one', async () => {
    await page.goForward();
    await expect(title).toHaveText('Theirs copy');
    await openStep(page, 'Mine');
    await nameField(page).fill('Rescued');
    await program.api.workflows.delete.mutate({ workflowId: (await lastWorkflow(program)).id });
    await button(page, 'Save as a new workflow').click();
    await expect(button(page, 'Duplicate')).toBeVisible();
    expect((await lastWorkflow(program)).steps.at(-1).name).toBe('Rescued');
    await page.goBack();
    await expect(title).toHaveText('Theirs');
  });

  await test.step('tasks are asked about, also one that arrives after its step was deleted', async () => {
    const early = await app.create({ workflow: workflowId, step: 'Inbox' });
    await openStep(page, 'Inbox');
    await button(page, 'Delete step').click();
    await expect(dialog).toContainText('“Inbox” holds 1 task');
    await dialog.getByLabel('Move them to').selectOption('Mine');
    await button(dialog, 'Delete step').click();
    await expect(nameField(page)).toHaveValue('Later');
    await button(page, 'Delete step').click();
    await expect(nameField(page)).toHaveValue('Mine');
    const late = await app.create({ workflow: workflowId, step: 'Later' });
    await button(page, 'Save').click();
    await expect(dialog).toContainText('“Later” is not in your draft');
    await button(dialog, 'Move and save').click();
    await expect(page.getByText('Unsaved changes')).toBeHidden();
    for (const { id } of [early, late]) expect((await program.api.tasks.get.query({ taskId: id })).step).toBe('Mine');
  });
});

test('a step is moved by keys that come before the page has had a moment, and Escape puts it back', async ({
  page,
  app,
}) => {
  // A phone has buttons in place of the handle.
  await page.setViewportSize(screens.desktop.viewport);
  await page.clock.install();
  await app.open('/workflows/new?template=pullRequest');
  await button(page, 'Reorder Backlog').focus();
  // A busy page takes keys ahead of its timers and frames. With the clock stopped, it gets none of those.
  await page.clock.pauseAt(Date.now() + 60_000);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const moved = ['In progress', 'Review', 'Backlog', 'Pull request'];

  await press('Space', 'ArrowUp', 'ArrowDown', 'ArrowDown', 'Space');
  await expect(steps(page)).toContainText(moved);
  await expect(page.getByText('Backlog was dropped at position 3 of 4.')).toBeAttached();

  await press('ArrowUp', 'Enter', 'ArrowUp', 'ArrowUp');
  await expect(steps(page).first()).toContainText('Backlog');
  await press('Escape');
  await expect(page.getByText('Backlog stays where it was.')).toBeAttached();
  await expect(steps(page)).toContainText(moved);
  await expect(button(page, 'Reorder Backlog')).toBeFocused();
});

test('a step that is moved by keys stays in view, and Tab drops it', { tag: '@slow' }, async ({
  page,
  app,
  program,
}) => {
  const many = Array.from({ length: 40 }, (_, index) => ({ id: `s${index}`, name: `Step ${index + 1}` }));
  const { id } = await program.api.workflows.create.mutate({ name: 'Long', steps: many });
  await page.setViewportSize({ width: 1440, height: 500 });
  await app.open(`/workflows/${id}`);
  const handle = button(page, 'Reorder Step 25');
  await handle.press('Space');
  for (let moves = 0; moves < 20; moves++) await page.keyboard.press('ArrowUp');
  await expect(handle).toBeInViewport();
  await page.keyboard.press('Tab');
  await expect(page.getByText('Step 25 was dropped at position 5 of 40.')).toBeAttached();
});
