import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { holdNextCheck } from '../test/support/restore-barrier.js';
import { commitAll, git, writeFiles } from '../test/support/scratch.js';
import {
  button,
  chooseFromTaskMenu,
  composer,
  send,
  showPanel,
  test,
  testWithOwnServer,
  transcript,
} from './support/fixtures.js';

const failure = (page) => page.getByRole('region', { name: 'Workspace unavailable' });
const terminal = (page) => page.getByRole('region', { name: 'Terminal' });

/** A task after its first turn, with an edit in its checkout. */
async function editedTask({ app, program }, fields) {
  const { id: taskId, workspace } = await program.api.tasks.wait.query({ taskId: (await app.create(fields)).id });
  writeFiles(workspace.paths[0], { 'README.md': 'hello\nkept edit\n' });
  return { ref: { taskId }, path: workspace.paths[0], url: `${program.url}/tasks/${taskId}` };
}

async function restart(program) {
  await program.kill();
  await program.serve();
}

async function runInTerminal(page, line) {
  await terminal(page).click();
  await page.keyboard.type(`${line}\n`);
}

testWithOwnServer(
  'Changes, Files and Terminal open for completed, failed and cancelled sessions, and wake nothing',
  { tag: '@phone' },
  async ({ page, app, program }) => {
    await program.api.agents.save.mutate({ id: 'absent', argv: ['no-such-agent'] });
    const tasks = await Promise.all(
      [{}, { agentId: 'absent' }, {}].map((fields) => editedTask({ app, program }, fields)),
    );
    await program.api.tasks.move.mutate({ ...tasks[0].ref, step: 'Done' });
    await program.api.tasks.cancel.mutate(tasks[2].ref);
    await restart(program);

    for (const [index, state] of ['completed', 'failed', 'cancelled'].entries()) {
      const { ref, url } = tasks[index];
      const { workspace, ...before } = await program.api.tasks.get.query(ref);
      expect([workspace.status, before.sessions[0].state]).toEqual(['idle', state]);
      await page.goto(url);
      await showPanel(page, 'Changes');
      await expect(page.getByRole('region', { name: 'shop' })).toContainText('kept edit');
      await showPanel(page, 'Files');
      await button(page, 'README.md').click();
      await expect(page.getByRole('region', { name: 'README.md' })).toContainText('kept edit');
      await showPanel(page, 'Terminal');
      await runInTerminal(page, 'tail -1 README.md');
      await expect(terminal(page)).toContainText('kept edit');
      expect(await program.api.tasks.get.query(ref)).toMatchObject(before);
    }
  },
);

testWithOwnServer(
  'two browsers see pending, error, one Retry and ready; after a restart, Resume still remembers',
  async ({ page, other, app, program }) => {
    const both = (check) => Promise.all([page, other].map(check));
    const { ref, path, url } = await editedTask({ app, program });
    await program.api.tasks.move.mutate({ ...ref, step: 'Done' });
    await restart(program);
    const attempts = [];
    page.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) =>
        attempts.push(...(/"workspace.put".*?"status":"(\w+)"/.exec(payload)?.slice(1) ?? [])),
      ),
    );

    const firstCheck = holdNextCheck(path);
    await both((device) => device.goto(url).then(() => showPanel(device, 'Files')));
    const releaseFirst = await firstCheck;
    await both((device) => expect(device.getByText('Checking the checkout')).toBeVisible());
    await releaseFirst();
    await both((device) => expect(button(device, 'README.md')).toBeVisible());

    attempts.length = 0;
    renameSync(path, `${path}-moved`);
    await both((device) => expect(failure(device)).toContainText('The checkout of shop is missing.'));
    await both((device) => expect(device.locator('[data-stale=true]')).toContainText('README.md'));
    await failure(page).getByText('Details').click();
    await expect(failure(page)).toContainText('restore_workspace');
    await expect(failure(page)).not.toContainText(program.dataDir);
    for (const panel of ['Changes', 'Terminal']) {
      await showPanel(other, panel);
      await expect(failure(other)).toBeVisible();
    }
    await showPanel(other, 'Files');

    renameSync(`${path}-moved`, path);
    const retryCheck = holdNextCheck(path);
    await button(page, 'Retry').click();
    const releaseRetry = await retryCheck;
    await both((device) => expect(button(failure(device), 'Retry')).toBeDisabled());
    await releaseRetry();
    await both((device) => expect(failure(device)).toBeHidden());
    await both((device) => expect(button(device, 'README.md')).toBeVisible());
    expect(attempts).toEqual(['pending', 'error', 'pending', 'ready']);

    await restart(program);
    await page.goto(`${program.url}/`);
    await page.goto(url);
    await button(page, 'Resume').click();
    await send(page, 'Remember?');
    await expect(transcript(page)).toContainText('This is message 2 of our conversation');
    await expect(transcript(page).locator('[data-kind=notice]')).toHaveCount(0);
  },
);

test('a lost checkout shows on the board, and Recreate brings back its last snapshot', {
  tag: ['@phone', '@slow'],
}, async ({ page, app, program }) => {
  const { ref, path, url } = await editedTask({ app, program });
  await program.api.chat.send.mutate({ ...ref, text: 'Another turn' });
  await program.api.tasks.wait.query(ref);
  renameSync(path, `${path}-moved`);
  await program.api.workspace.restore.mutate(ref).catch(() => {});
  await app.open();
  await expect(page.getByRole('article')).toContainText('Workspace unavailable');
  await page.goto(url);
  await expect(composer(page)).toBeEditable();
  await expect(page.getByRole('status').filter({ hasText: 'Workspace unavailable' }).first()).toBeVisible();
  await button(page, 'See why').first().click();
  await expect(failure(page).getByRole('button')).toHaveText(['Recreate…', 'Retry']);
  await button(page, 'Recreate…').click();
  await button(page, 'Recreate').click();
  await expect(page.getByRole('region', { name: 'shop' })).toContainText('kept edit');
});

test('live changes take line comments, and a conflict goes to the agent before the merge', {
  tag: ['@both', '@slow-on-desktop'],
}, async ({ page, app, program, isMobile }) => {
  const { ref, path, url } = await editedTask({ app, program });
  const lastSent = async () => {
    const { messages } = await program.api.chat.transcript.query(ref);
    // After the read, so that the turn of the message it saw is over.
    await program.api.tasks.wait.query(ref);
    return messages.findLast(({ body }) => body.kind === 'user').text;
  };
  await page.goto(url);
  await showPanel(page, 'Changes');
  await expect(page.getByText('kept edit')).toBeVisible();
  writeFiles(path, { 'new.txt': 'written just now\n' });
  await expect(page.getByText('written just now')).toBeVisible();
  await button(page, isMobile ? 'Comment on lines' : 'Side by side').click();

  for (const [line, text] of [
    ['kept edit', 'Why this?'],
    ['written just now', 'Rename it'],
  ]) {
    await page.getByRole('cell', { name: line }).getByRole('button').click();
    await page.getByRole('textbox', { name: 'Comment' }).fill(text);
    await button(page, 'Add comment').click();
    await expect(page.getByRole('article').filter({ hasText: text })).toBeVisible();
  }
  await button(page, 'Send to agent').click();
  await button(page, 'Send 2 threads').click();
  await expect
    .poll(lastSent)
    .toMatch(/README.md:2\n> kept edit\n.+: Why this\?\n\nnew.txt:1\n> written just now\n.+: Rename it/);

  writeFiles(app.repository, { 'new.txt': 'mine\n' });
  commitAll(app.repository);
  await button(page, 'Merge…').click();
  await button(page, 'Merge').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('new.txt');
  await button(page, 'Send this to the agent').click();
  await expect.poll(lastSent).toContain('conflicts');

  writeFiles(path, { 'new.txt': 'mine\n' });
  await button(page, 'Commit, push or open a pull request').click();
  await page.getByRole('menuitem', { name: 'Commit…' }).click();
  await button(page, 'Commit').click();
  await expect(page.getByText('shop: committed')).toBeVisible();
  await button(page, 'Merge…').click();
  await button(page, 'Merge').click();
  await expect(page.getByText('shop: merged into main')).toBeVisible();
  expect(git(app.repository, 'show', 'main:README.md')).toContain('kept edit');
});

test('a turn’s snapshot is restored, and archiving gives the files back', async ({ page, app, program }) => {
  const { url } = await editedTask({ app, program });
  const scope = page.getByLabel('Changes to show');
  const restoreNewest = async (count) => {
    await expect(scope.getByRole('option')).toHaveCount(count);
    await scope.selectOption({ index: 1 });
    await button(page, 'Restore to here').click();
    await button(page, 'Restore files').click();
  };
  await page.goto(url);
  await showPanel(page, 'Changes');
  await restoreNewest(2);
  await expect(page.getByText('No changes yet')).toBeVisible();
  await restoreNewest(3);
  await expect(page.getByText('1 file changed from main')).toBeVisible();

  await chooseFromTaskMenu(page, 'Archive');
  await expect(page.getByText('Unarchive it to bring its files back.')).toBeVisible();
  await chooseFromTaskMenu(page, 'Unarchive');
  await expect(page.getByText('kept edit')).toBeVisible();
});

test('a task with two repositories is set up, browsed and shared with a subtask', { tag: '@slow' }, async ({
  page,
  other,
  app,
  program,
  scratch,
  isMobile,
}) => {
  const web = scratch.repository({ 'src/app.ts': 'const answer = 42;\n', 'logo.png': await page.screenshot() }, 'web');
  await program.api.project.saveRepository.mutate({ path: web });
  await app.open('/settings');
  await button(page, 'Set up web').click();
  await page.getByLabel('Set-up command').fill('echo made $((40 + 2))');
  await button(page, 'Save').click();
  await button(page, 'New task').click();
  await page.getByLabel('What should the agent do?').fill('Both sides');
  await button(page, 'Add a repository').click();
  await page.getByLabel('Repository', { exact: true }).last().fill(app.repository);
  await button(page, 'Start task').click();
  await expect(transcript(page)).toContainText('I changed nothing here');
  await showPanel(page, 'Details');
  await expect(page.getByRole('region', { name: 'Set-up log' }).last()).toContainText('made 42');

  await showPanel(page, 'Files');
  await button(page, 'src').click();
  await button(page, 'app.ts').click();
  await expect(page.locator('.hljs-keyword')).toHaveText('const');
  await button(page, 'Back to the files').click();
  await page.getByLabel('Find a file by name').fill('LOGO');
  await button(page, join('web', 'logo.png')).click();
  await expect(page.getByAltText('logo.png')).toHaveJSProperty('naturalWidth', page.viewportSize().width);

  await chooseFromTaskMenu(page, 'New task from this…');
  await page.getByLabel('What should the agent do?').fill('A subtask');
  await page.getByLabel('Relation').selectOption({ label: 'Its subtask, in the same workspace' });
  await other.goto(page.url());
  await button(page, 'Start task').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('A subtask');

  const phone = isMobile ? page : other;
  for (const device of [page, other]) await showPanel(device, 'Terminal');
  await runInTerminal(phone, `sh -c 'echo shared $((1 + 1)); exec sleep 600'`);
  await expect(terminal(other)).toContainText('shared 2');
  await button(phone, 'Ctrl').click();
  await phone.keyboard.type('c');
  await runInTerminal(phone, 'exit');
  await button(page, 'New shell').click();
  await expect(button(page, 'New shell')).toBeHidden();
  await runInTerminal(page, 'echo again $((1 + 1))');
  await expect(terminal(page)).toContainText('again 2');

  // A second terminal takes the keys at once, and the other device sees it under its name.
  await button(page, 'New terminal').click();
  await expect(button(page, 'Terminal 2')).toHaveAttribute('aria-current', 'true');
  await expect(terminal(page).getByRole('textbox')).toBeFocused();
  await page.keyboard.type('echo second $((1 + 1))\n');
  await button(page, 'Terminal actions').click();
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Tests');
  await button(page, 'Rename').click();
  await button(other, 'Tests').click();
  await expect(terminal(other)).toContainText('second 2');
  await button(other, 'Terminal actions').click();
  await other.getByRole('menuitem', { name: 'Close…' }).click();
  await button(other, 'Close terminal').click();
  await expect(button(page, 'Tests')).toBeHidden();
  await expect(terminal(page)).toContainText('again 2');
});
