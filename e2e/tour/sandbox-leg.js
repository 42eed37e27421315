import { startDiallingTask } from '../support/dialling-task.js';
import { button, showPanel } from '../support/fixtures.js';

export async function sandbox({ tour, page, pages, api, program, scratch }) {
  await tour.open('/settings/sandbox');
  await tour.stop('sandbox off', 'No host is allowed yet');
  // Elsewhere, that stop has shown why it cannot be switched on.
  if (process.platform !== 'linux') return;

  await page.getByRole('checkbox', { name: 'Run tasks in a sandbox' }).click();
  await page.getByText('What it does not stop').click();
  await tour.stop('sandbox on', 'still run with the server’s rights');
  for (const name of ['Add host', 'Add mount']) await tour.dialog(name);

  await api.sandbox.allow.mutate({ host: `*.${'packages.'.repeat(6)}example.com` });
  await api.sandbox.mount.mutate({ path: scratch.folder('toolchain') });
  const refused = await startDiallingTask(program, scratch, 'Load the price list');
  await api.tasks.wait.query({ taskId: refused.taskId });
  await button(page, 'Allow…').scrollIntoViewIfNeeded();
  await tour.stop('a refused host', refused.destination);
  await tour.dialog('Allow…');

  await api.sandbox.save.mutate({ network: 'ask' });
  const asked = await startDiallingTask(program, scratch, 'Fetch the exchange rates');
  await tour.open('/needs-you');
  await tour.stop('an asked host', asked.destination);

  await tour.open(pages.failing);
  await showPanel(page, 'Details');
  await page.getByText('Not sandboxed').scrollIntoViewIfNeeded();
  await tour.stop('a task outside the sandbox', 'Not sandboxed');
}
