import { expect } from '@playwright/test';
import { PNG } from '../test/support/attachments.js';
import { button, composer, test, transcript, withAgentSetting } from './support/fixtures.js';

const LONG_PASTE = 'A line of a long log.\n'.repeat(300);
const PLAN = `## Steps\n\n${'- Take one more step.\n'.repeat(500)}- The last step.`;

/** Pastes or drops as a browser does. `files` are texts, by name. */
const transfer = (target, type, { text, files = {} }) =>
  target.evaluate(
    (element, { type, text, files }) => {
      const data = new DataTransfer();
      if (text) data.setData('text/plain', text);
      for (const [name, content] of Object.entries(files)) data.items.add(new File([content], name));
      const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, options) : new DragEvent(type, options));
    },
    { type, text, files },
  );

test('New task takes files, a model and Plan first, and its plan is approved in Needs you', async ({
  page,
  app,
  agent,
  program,
}) => {
  // An agent that has run once has offered its models.
  const earlier = await app.create({ agentId: agent.id });
  (await agent.nextTurn()).say('Done').end();
  await program.api.tasks.wait.query({ taskId: earlier.id });
  await app.open();
  await button(page, 'New task').first().click();
  const dialog = page.getByRole('dialog');
  const prompt = dialog.getByLabel('What should the agent do?');
  await dialog.getByLabel('Agent', { exact: true }).selectOption(agent.id);

  await prompt.pressSequentially('See @READ');
  await expect(dialog.getByRole('option', { name: '@README.md' })).toBeVisible();
  await prompt.press('Escape');
  await expect(dialog.getByRole('listbox')).toBeHidden();
  await prompt.press('M');
  await prompt.press('Tab');
  await dialog.locator('input[type=file]').setInputFiles({ name: 'shot.png', mimeType: 'image/png', buffer: PNG });
  await transfer(dialog, 'drop', { files: { '<b>notes.txt': 'Use the blue one.', 'empty.txt': '' } });
  await expect(dialog.getByRole('alert')).toHaveText('empty.txt is empty.');
  await withAgentSetting(page, 'Model', (select) => select.selectOption('large'));
  await button(dialog, 'Plan first').click();

  await page.reload();
  await button(page, 'New task').first().click();
  await expect(dialog).toContainText('2 of 8 files, up to 10 MB each');
  await prompt.press('ControlOrMeta+Enter');
  const planning = await agent.nextTurn();
  expect(planning.prompt).toMatchObject([
    { text: expect.stringContaining('Use the blue one.') },
    { text: 'See @README.md' },
    { type: 'resource_link' },
    { type: 'image' },
  ]);
  expect(agent.paramsOf('session/set_model')).toMatchObject([{ modelId: 'large' }]);
  await expect(transcript(page).getByRole('link', { name: '<b>notes.txt' })).toBeVisible();
  await expect(button(page, 'Plan first')).toHaveAttribute('aria-pressed', 'true');

  void planning.ask('Ready?', { kind: 'switch_mode', rawInput: { plan: PLAN } }).then(() => planning.end());
  const card = page.getByRole('region', { name: 'Plan to approve' });
  await expect(card.getByRole('listitem')).toHaveCount(501);
  await card.getByLabel('What should change?').fill('Once more');
  await button(card, 'Keep planning').click();
  (await agent.nextTurn()).say(PLAN).end();
  await expect(card).toContainText('Carry out the plan above?');

  await page.getByRole('link', { name: 'Needs you' }).click();
  // The chat has this card too, until the inbox has taken its place.
  await expect(transcript(page)).toBeHidden();
  await expect(card.getByRole('listitem')).toHaveCount(501);
  await button(card, 'Approve and start').click();
  expect((await agent.nextTurn()).text).toBe('The plan is approved. Carry it out.');
});

test('a long paste becomes an attachment, and can be put back', { tag: '@phone' }, async ({ page, app }) => {
  await app.openTask();
  await composer(page).fill('Look:');
  await transfer(composer(page), 'paste', { text: LONG_PASTE });
  await expect(page.getByRole('link', { name: 'Pasted text.txt' })).toBeVisible();
  await expect(composer(page)).toHaveValue('Look:');
  await button(page, 'Put back as text').click();
  await expect(composer(page)).toHaveValue(`Look:\n${LONG_PASTE}`);

  await composer(page).fill('');
  await transfer(composer(page), 'paste', { files: { 'notes.txt': 'Hello' } });
  await button(page, 'Send').click();
  await expect(transcript(page).getByRole('link', { name: 'notes.txt' })).toBeVisible();
});
