// The scripts that a first visit to a task's page fetches, beside their budget.
import { screens } from '../e2e/support/chromium.js';
import { SCRIPT_BUDGET_KB, scriptsAmong } from '../e2e/support/fetched-scripts.js';
import { Program } from '../test/support/program.js';
import { openPage } from './browser.mjs';
import { row } from './measure.mjs';

export default async function measure(scratch) {
  const program = await (await Program.create(scratch)).serve();
  const signedIn = (await openPage(scratch, program, 'desktop')).context();
  const storageState = await signedIn.storageState();
  const repositories = [{ path: scratch.repository() }];
  const { id } = await program.api.tasks.create.mutate({
    title: 'A task',
    prompt: 'Hello',
    agentId: 'demo',
    repositories,
  });
  await program.api.tasks.wait.query({ taskId: id });

  const rows = [];
  for (const screen of ['desktop', 'phone']) {
    for (const locale of ['en-US', 'zh-CN']) {
      const page = await signedIn.browser().newPage({ ...screens[screen], locale, storageState });
      const requested = [];
      page.on('request', (request) => requested.push(new URL(request.url()).pathname));
      await page.goto(`${program.url}/tasks/${id}`);
      await page.locator('[role=log] .markdown').waitFor();
      await page.waitForLoadState('networkidle');
      const { kilobytes } = scriptsAmong(requested);
      rows.push(row(`A task's page, ${screen}, ${locale}`, kilobytes, ['the budget', SCRIPT_BUDGET_KB], 1, 'kB'));
      await page.close();
    }
  }
  return rows;
}
