import { expect } from '@playwright/test';
import { FakeAgent } from '../test/support/fake-agent.js';
import { button, composer, send, test, transcript, withAgentSetting } from './support/fixtures.js';

/** A task whose agent the test plays, open in the page, with its first turn running. */
async function openFakeAgentTask({ scratch, program, app }, before = () => {}) {
  const agent = await FakeAgent.start(scratch);
  await program.api.agents.save.mutate({ id: 'fake', argv: agent.argv });
  const { id: taskId } = await app.create({ agentId: 'fake' });
  const turn = await agent.nextTurn();
  await before(turn);
  await app.open(`/tasks/${taskId}`);
  return { agent, turn, taskId };
}

test('messages queue during a turn, can be edited, and go out after Stop', { tag: '@phone' }, async ({
  page,
  scratch,
  program,
  app,
}) => {
  const { agent } = await openFakeAgentTask({ scratch, program, app });
  await send(page, 'Drop me');
  await send(page, 'Keep me');
  const queue = page.getByRole('region', { name: 'Queue' });
  // The composer is emptied before the queue shows the message.
  await expect(queue).toContainText('2 messages queued');
  await button(queue, 'Remove from queue').first().click();
  await expect(queue).toContainText('1 message queued');
  await button(queue, 'Edit queued message').click();
  await expect(page.getByText('Waits while Owner edits it')).toBeAttached();
  await page.getByRole('dialog').getByRole('textbox').fill('Keep me, edited');
  await page.reload();
  await button(queue, 'Edit queued message').click();
  await button(page, 'Save').click();
  await expect(queue).toContainText('Keep me, edited');

  const stopping = page.waitForRequest('**/trpc/chat.stop*');
  await button(page, 'Stop').click();
  expect((await stopping).postDataJSON()).toMatchObject({ turn: 1 });
  await expect(transcript(page)).toContainText('Stopped.');
  (await agent.nextTurn()).fail({ code: -32603, message: 'The model is not valid' });
  await expect(page.getByText(/^Failed$/).first()).toBeAttached();
  await expect(page.getByText(/^(Ready for review|Finished)$/)).toHaveCount(0);
  await expect(page.locator('[data-kind=user]').first()).toContainText('Owner');
  await button(page, 'Send again').click();
  await agent.nextTurn();
  expect(agent.prompts).toEqual(['Hello', 'Keep me, edited', 'Keep me, edited']);
});

test('Enter sends on a keyboard only, and never during composition', { tag: '@both' }, async ({
  page,
  app,
  isMobile,
}) => {
  await app.openTask();
  await composer(page).fill('你好');
  await composer(page).dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await composer(page).press('Shift+Enter');
  await composer(page).press('x');
  await composer(page).press('Enter');
  await expect(composer(page)).toHaveValue(isMobile ? '你好\nx\n' : '');
  await expect(page.locator('[data-kind=user] p')).toHaveText(isMobile ? ['Hello'] : ['Hello', '你好 x']);
  await composer(page).press('Escape');
  await expect(transcript(page)).toBeFocused();
});

test('a message whose reply was lost waits, across a reload, and is sent once', { tag: '@phone' }, async ({
  page,
  app,
  program,
}) => {
  const task = await app.openTask();
  const outbox = page.getByRole('region', { name: 'Not sent yet' });
  await composer(page).fill('Only once');
  await page.reload();
  await expect(composer(page)).toHaveValue('Only once');
  await page.route('**/trpc/chat.send*', (route) => route.fetch().then(() => route.abort()));
  await button(page, 'Send').click();
  await expect(outbox).toContainText('Only once');
  await page.reload();
  await expect(outbox).toContainText('Only once');
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await expect(outbox).toBeHidden();
  await program.api.tasks.wait.query(task);
  await expect(page.locator('[data-kind=user] p')).toHaveText(['Hello', 'Only once']);
});

test('after a lost reply, an edit and a retry make no second task and send nothing twice', { tag: '@slow' }, async ({
  page,
  app,
  program,
}) => {
  const loseReplies = (name) => page.route(`**/trpc/${name}*`, (route) => route.fetch().then(() => route.abort()));
  const arrived = page.getByText('Your earlier try did arrive');
  const task = await app.openTask();
  await loseReplies('chat.send');
  await send(page, 'Frist');
  await button(page, 'Take back').click();
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await composer(page).fill('First');
  await composer(page).press('Enter');
  await expect(arrived).toBeVisible();
  await expect(composer(page)).toHaveValue('First');
  await program.api.tasks.wait.query(task);
  await expect(page.locator('[data-kind=user] p')).toHaveText(['Hello', 'Frist']);

  await app.open();
  await page.getByRole('button', { name: 'New task' }).first().click();
  const dialog = page.getByRole('dialog');
  const submit = dialog.locator('button[type=submit]');
  await dialog.getByRole('textbox').first().fill('Fix teh cart');
  await loseReplies('tasks.create');
  await submit.click();
  await expect(dialog.getByRole('alert')).toBeVisible();
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await dialog.getByRole('textbox').first().fill('Fix the cart');
  await submit.click();
  await expect(arrived).toBeVisible();
  const { items } = await program.api.tasks.list.query({});
  expect(items.map(({ title }) => title).sort()).toEqual(['A task', 'Fix teh cart']);
});

test('a card names the agent that has the task, and opens the chat that asks, offline too', { tag: '@slow' }, async ({
  page,
  app,
  agent,
  program,
}) => {
  const { taskId } = await app.openTask();
  const chat = await program.api.chat.newAgent.mutate({ taskId, agentId: agent.id, text: 'A second opinion' });
  void (await agent.nextTurn()).ask('rm -rf build');
  await app.open();
  const card = page.getByRole('main').getByRole('link', { name: /A task/ });
  await expect(card).toContainText('Needs an answer');
  await card.click();
  await expect(transcript(page)).toContainText('rm -rf build');

  await program.api.chat.takeOver.mutate({ taskId, sessionId: chat.sessionId });
  await page.goBack();
  await expect(card).toContainText(agent.id);
  await card.click();
  await expect(transcript(page)).toContainText('rm -rf build');
  await page.context().setOffline(true);
  await expect(page.getByText('Offline', { exact: true })).toBeVisible();
  const chats = page.getByRole('combobox', { name: 'Chat' });
  await chats.selectOption({ index: 0 });
  await expect(page.getByRole('heading', { name: 'You are offline' })).toBeVisible();
  await chats.selectOption({ index: 1 });
  await expect(transcript(page)).toContainText('rm -rf build');
});

test('modes, models, commands, mentions and images are offered', { tag: ['@both', '@slow-on-desktop'] }, async ({
  page,
  app,
}) => {
  await app.openTask();
  for (const [name, value] of [
    ['Mode', 'ask'],
    ['Model', 'instant'],
  ]) {
    await withAgentSetting(page, name, async (select) => {
      await select.selectOption(value);
      await expect(select).toHaveAttribute('aria-busy', 'false');
    });
  }
  await composer(page).pressSequentially('/co');
  await page.getByRole('option', { name: '/count' }).click();
  await expect(composer(page)).toHaveValue('/count ');
  await composer(page).fill('See @read');
  await expect(page.getByRole('option', { name: '@README.md' })).toBeVisible();
  await composer(page).press('Tab');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'shot.png', mimeType: 'image/png', buffer: await page.screenshot() });
  await expect(page.getByAltText('shot.png')).toBeVisible();

  await page.reload();
  await withAgentSetting(page, 'Mode', (select) => expect(select).toHaveValue('ask'));
  await expect(composer(page)).toHaveValue('See @README.md ');
  await button(page, 'Send').click();
  await expect(transcript(page)).toContainText('I received your image');
  await expect(transcript(page).getByAltText('shot.png')).toHaveJSProperty('naturalWidth', page.viewportSize().width);
});

test('New agent starts another chat, and each keeps its own transcript', { tag: '@phone' }, async ({ page, app }) => {
  await app.openTask();
  await button(page, 'End chat').click();
  await button(page.getByRole('dialog', { name: 'End this chat?' }), 'End chat').click();
  await button(page.getByRole('region', { name: 'This chat is completed' }), 'New agent').click();
  await page.getByLabel('First message').fill('A second opinion');
  await button(page, 'Start agent').click();
  await expect(page.locator('[data-kind=user] p')).toHaveText(['A second opinion']);
  await page.getByRole('combobox', { name: 'Chat' }).selectOption({ index: 0 });
  await expect(page.locator('[data-kind=user] p')).toHaveText(['Hello']);
  await button(page, 'Resume').click();
  await expect(page.getByText('Follow-up')).toBeVisible();
});

test('a long chat opens on its last page, and follows the stream only from the bottom', { tag: '@phone' }, async ({
  page,
  scratch,
  program,
  app,
}) => {
  const { turn } = await openFakeAgentTask({ scratch, program, app }, async (first) => {
    for (let n = 1; n <= 300; n++)
      first.update('tool_call', { toolCallId: `${n}`, title: `Call ${n}.`, status: 'completed' });
  });
  await expect(page.getByText('Call 300.')).toBeInViewport();
  await page.reload();
  await expect(page.getByText('Call 300.')).toBeInViewport();
  await expect(page.getByText('Call 200.')).toHaveCount(0);

  // As on a slow device: content shrinks, which pulls the scroller up, and has grown again before that is reported.
  await transcript(page).evaluate((box) => {
    const { style } = box.firstElementChild;
    style.paddingBottom = '300px';
    box.scrollTop = box.scrollHeight;
    box.dispatchEvent(new Event('scroll'));
    style.paddingBottom = '';
    box.getBoundingClientRect();
    style.paddingBottom = '100px';
    box.dispatchEvent(new Event('scroll'));
  });
  turn.say(`${'A line.\n\n'.repeat(30)}Still followed.\n\n`);
  await expect(page.getByText('Still followed.')).toBeInViewport();

  await transcript(page).hover();
  await page.mouse.wheel(0, -500);
  await expect(button(page, 'Latest')).toBeVisible();
  turn.say(`${'A paragraph.\n\n'.repeat(30)}The end.`);
  await expect(page.getByText('The end.')).toBeAttached();
  await expect(page.getByText('The end.')).not.toBeInViewport();
  await button(page, 'Latest').click();
  await expect(page.getByText('The end.')).toBeInViewport();

  await expect(async () => {
    await transcript(page).evaluate((box) => box.scrollTo(0, 0));
    await expect(page.getByText('Call 1.')).toBeInViewport({ timeout: 300 });
  }).toPass();
  expect(await page.locator('[data-kind]').count()).toBeLessThan(120);
});

test('an agent’s text stays text, loads no image, and never widens the page', { tag: '@phone' }, async ({
  page,
  scratch,
  program,
  app,
}) => {
  const { turn } = await openFakeAgentTask({ scratch, program, app });
  turn.say(
    `<img src=x onerror="alert(1)"> ![pixel](${program.url}/pixel.png) [run](javascript:alert(1)) ${'wide'.repeat(200)}`,
  );
  await expect(transcript(page).getByRole('link')).toHaveText(['pixel']);
  await expect(transcript(page)).toContainText('<img src=x onerror="alert(1)">');
  turn.say('\n\n3. **a** &amp; `b &amp;`\n4. c\n\n| x | y |\n| - | - |\n| 1 | 2 |\n');
  await expect(transcript(page).locator('ol[start="3"] li')).toHaveText(['a & b &amp;', 'c']);
  await expect(transcript(page).getByRole('cell')).toHaveText(['1', '2']);
  await expect(transcript(page).locator('img')).toHaveCount(0);
  expect(await transcript(page).evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test('after a failed turn the queue says that it waits, until Continue', async ({ page, app, agent }) => {
  const { id } = await app.create({ agentId: agent.id });
  const turn = await agent.nextTurn();
  await app.open(`/tasks/${id}`);
  await send(page, 'Next');
  turn.fail({ code: -32603, message: 'Bad gateway' });
  const queue = page.getByRole('region', { name: 'Queue' });
  await expect(queue).toContainText('1 message waits, because the last turn failed');
  await expect(button(page, 'Send again')).toBeVisible();
  await button(queue, 'Continue').click();
  (await agent.nextTurn()).say('Went on').end();
  await expect(transcript(page)).toContainText('Went on');
  await expect(button(page, 'Send again')).toBeHidden();
});
