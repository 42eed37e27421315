import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { WebSocket } from 'ws';
import { button, showPanel } from '../support/fixtures.js';
import { connectRunner } from '../support/runners.js';

/** A PATH on which a runner finds no bubblewrap. */
function pathWithoutSandbox(scratch) {
  const folder = scratch.folder();
  for (const name of ['git', 'sh', 'ps']) symlinkSync(which.sync(name), join(folder, name));
  return folder;
}

async function addRunnerOfOldVersion({ api, url }, name) {
  const { token } = await api.runners.add.mutate({ name });
  const headers = { authorization: `Bearer ${token}`, 'x-taskproof-version': '0.0.1' };
  await once(new WebSocket(`${url}/runner`, { headers }), 'error');
}

export async function runners({ tour, page, api, program, scratch, isPhone }) {
  const dialog = page.getByRole('dialog');
  await tour.open('/settings/runners');
  await tour.stop('no runners', 'No runners yet');
  await tour.dialog('Add runner');
  await button(page, 'Add runner').click();
  await dialog.getByLabel('Name').fill('Mac mini');
  await button(dialog, 'Add').click();
  await tour.stop('a runner’s token', 'Waiting for it to connect');
  await button(dialog, 'Done').click();

  const [builder, spare] = await Promise.all([
    connectRunner(program, scratch, { name: 'Builder', labels: ['linux', 'gpu'] }),
    connectRunner(program, scratch, { name: 'Lab', env: { PATH: pathWithoutSandbox(scratch) } }),
    addRunnerOfOldVersion(program, 'Old laptop'),
  ]);
  await api.runners.edit.mutate({ id: spare.id, isDraining: true });
  const path = scratch.repository(undefined, 'models');
  const fields = { title: 'Train the model', prompt: 'Hello', agentId: 'demo', repositories: [{ path }] };
  const { id: taskId } = await api.tasks.create.mutate({ ...fields, runnerLabel: 'gpu' });
  await api.tasks.wait.query({ taskId });
  await tour.stop('runners', 'Draining');
  await page.getByText('Git LFS and git-crypt').scrollIntoViewIfNeeded();
  await tour.stop('what is different on a runner', 'It was turned away');
  await tour.menu('Actions for Builder', 'Edit…', 'Revoke…');

  await button(page, 'New task').first().click();
  await dialog.getByLabel('Repository', { exact: true }).fill(path);
  await dialog.getByLabel('Runs on').selectOption('gpu');
  await dialog.getByLabel('Step').scrollIntoViewIfNeeded();
  await tour.stop('a new task on a runner', dialog.getByLabel('Runs on'));
  await dialog.getByLabel('Runs on').selectOption('');
  await button(dialog, 'Cancel').click();

  await tour.open(`/tasks/${taskId}`);
  await showPanel(page, 'Details');
  await page.getByText('The runner Builder').scrollIntoViewIfNeeded();
  await tour.stop('a task on a runner', 'Connected');
  await showPanel(page, 'Files');
  if (!isPhone) await tour.dialog('Open in a local editor…');
  await builder.kill('SIGTERM');
  await tour.stop('a lost runner', 'Left behind on Builder');
  await tour.dialog('Recreate…');
  await button(page, 'Recreate…').click();
  await button(dialog, 'Recreate').click();
  await tour.stop('no other runner', dialog.getByRole('alert'));
  await button(dialog, 'Cancel').click();
  await tour.stop('why no runner would do', 'It needs one with the label');

  await api.project.saveRepository.mutate({ path, runsOn: { kind: 'container', image: 'models:latest', cpus: 2 } });
  await tour.open('/settings');
  await page.getByText('A container of models:latest').scrollIntoViewIfNeeded();
  await tour.stop('a repository in containers', 'started without --containers');
  await button(page, 'Set up models').click();
  await dialog.getByText('started without --containers').scrollIntoViewIfNeeded();
  await tour.stop('a container’s settings', dialog.getByLabel('Image'));
  await button(dialog, 'Cancel').click();

  await spare.kill('SIGTERM');
  await api.tasks.delete.mutate({ taskId });
}
