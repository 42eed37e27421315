import { expect as baseExpect } from '@playwright/test';
import { deliveredOnce, hostProtectedRepository, outcomeOn, pullOn, story } from '../test/loop/support/story.js';
import { writeFiles } from '../test/support/scratch.js';
import { button, doneStatus, send, showPanel, testWithOwnServer as test } from './support/fixtures.js';

// What a webhook does not announce waits for the next poll, a minute later.
const expect = baseExpect.configure({ timeout: 90_000 });

test('on real Gitea, an issue becomes a merged pull request, and a cheat does not', {
  tag: ['@phone', '@gitea'],
}, async ({ page, app, program: { api }, scratch, agent, isMobile }) => {
  test.setTimeout(600_000);
  const { forge, hosted } = await hostProtectedRepository(scratch);
  const issue = await hosted.openIssue(story.issue);
  const dialog = page.getByRole('dialog');
  const delivery = page.getByRole('region', { name: /^Delivery of/ });
  const pull = () => pullOn(hosted);

  async function submit(opener, label) {
    await button(page, opener).click();
    await expect(dialog.getByRole('status', { name: 'Loading' })).toBeHidden();
    await button(dialog, label).click();
    await expect(dialog).toBeHidden();
  }

  async function agentWrites(files, answer = 'Done.') {
    const turn = await agent.nextTurn();
    writeFiles(turn.peer.cwd, files);
    turn.say(answer).end();
    return turn.text;
  }

  /** Until the forge has a newer commit than that, and both it and the page say that it is verified. */
  async function expectProvenAfter({ commit }) {
    await expect.poll(pull).toMatchObject({ commit: expect.not.stringContaining(commit), status: 'success' });
    await expect(delivery).toContainText('Commit verified');
  }

  await test.step('the forge and the repository are added', async () => {
    await app.open('/settings/connections');
    await button(page, 'Add forge').click();
    await dialog.getByRole('combobox').selectOption('gitea');
    await dialog.getByLabel('Address').fill(forge.url);
    await dialog.getByLabel('Access token').fill(forge.bot.token);
    await button(dialog, 'Connect').click();
    await expect(page.getByRole('region', { name: 'Forges' })).toContainText(forge.bot.login);

    await app.open('/settings');
    await button(page, 'Add repository').click();
    await dialog.getByRole('button', { name: hosted.path }).click();
    await expect(page.getByRole('listitem', { name: 'quiz', exact: true })).toBeVisible();

    const [{ id: forgeId }] = await api.forges.list.query();
    await hosted.repository.addWebhook(await api.forges.webhook.query({ forgeId }));
    const [{ id: repositoryId }] = await api.repositories.list.query();
    await api.proof.saveRepositoryCheck.mutate({ repositoryId, check: story.check });
  });

  await test.step('the issue becomes a task', async () => {
    await app.open();
    await page.getByRole('button', { name: 'New task' }).first().click();
    await button(dialog, 'From an issue or a pull request').click();
    await dialog.getByRole('button', { name: story.issue.title }).click();
    await dialog.getByLabel('Agent', { exact: true }).selectOption(agent.id);
    await button(dialog, 'Start task').click();
    expect(await agentWrites(story.cheating)).toContain(story.issue.body);
    await expect(page.getByRole('region', { name: 'Result of this turn' })).toContainText('The old tests fail');
  });

  await test.step('the cheating change cannot be merged', async () => {
    await showPanel(page, 'Changes');
    await submit('Open pull request…', 'Open pull request');
    await expect(delivery).toContainText('Commit failed its proof');
    const { number } = await pull();
    // With the approval, only our status is in the way.
    await hosted.review(number, { verdict: 'approve' });
    expect(await hosted.merge(number)).toBe(false);
  });

  await test.step('the honest one has its receipt', async () => {
    const before = await pull();
    if (isMobile) await showPanel(page, 'Chat');
    await send(page, story.objection);
    await agentWrites(story.honest);
    await expect(page.getByRole('region', { name: 'Result of this turn' })).toContainText('Verified');
    await showPanel(page, 'Changes');
    await submit('Push changes…', 'Push changes');
    await expectProvenAfter(before);
    await expect.poll(pull).toMatchObject({ body: expect.stringMatching(/^Closes #1\n.*## Verified/s) });
  });

  await test.step('a reviewer’s comment reaches the agent, and its answer goes back', async () => {
    const before = await pull();
    await hosted.review(before.number, { verdict: 'request_changes', body: 'Nearly.', comments: [story.comment] });
    const thread = page.getByRole('article', { name: 'answer.txt:1' });
    await expect(thread).toContainText(story.comment.body);
    await thread.getByRole('checkbox', { name: 'For the agent' }).check();
    await button(page, 'Send 1 to the agent').click();
    expect(await agentWrites(story.revised, `Reply 1: ${story.reply}`)).toContain(story.comment.body);
    await button(thread, 'Use as reply').click();
    await button(thread, 'Post reply').click();
    await expect(thread).toContainText(new RegExp(`Owner.*${story.reply}`));
    await submit('Push changes…', 'Push changes');
    await expectProvenAfter(before);
  });

  await test.step('main moves, and the task is updated and proven again', async () => {
    const before = await pull();
    const moved = await hosted.commit('main', story.onMain);
    await expect(delivery).toContainText('1 commit behind origin/main');
    await submit('Update…', 'Update');
    await expectProvenAfter(before);
    expect(await hosted.git('merge-base', moved, (await pull()).commit)).toBe(moved);
  });

  await test.step('the merge completes the task and closes the issue', async () => {
    await submit('Merge when ready…', 'Merge when ready');
    await expect(delivery).toContainText('A reviewer asked for changes.');
    const { number } = await pull();
    await hosted.review(number, { verdict: 'approve' });
    await expect(button(page, 'Merged')).toBeDisabled();
    await expect(doneStatus(page)).toBeVisible();
    await expect.poll(() => outcomeOn({ forge, hosted }, issue)).toEqual(deliveredOnce);
    await app.open();
    await expect(page.getByRole('article', { name: story.issue.title })).toContainText(`Merged #${number}`);
  });
});
