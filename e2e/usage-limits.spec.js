import { expect } from '@playwright/test';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { button, composer, test, transcript } from './support/fixtures.js';

const timeZone = 'Asia/Kolkata';
test.use({ timezoneId: timeZone });

const hitLimit = (turn, reset = '') => turn.fail({ code: -32603, message: `You've hit your usage limit. ${reset}` });
const clockTime = (at) => new Date(at).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' });

test('a limited chat continues later or with another agent, and other tasks wait', async ({
  page,
  app,
  agent,
  program,
  scratch,
}) => {
  const other = await addFakeAgent(program, scratch);
  const { id: taskId } = await app.create({ title: 'Build the shop', agentId: agent.id });
  hitLimit((await agent.nextTurn()).say('The walls stand.'), 'Try again in 30 hours.');
  const { resetsAt } = (await program.api.tasks.wait.query({ taskId })).sessions[0].limitWait;
  const held = await app.create({ title: 'Paint the shop', agentId: agent.id });
  await program.api.tasks.wait.query({ taskId: held.id });

  await app.open('/needs-you');
  const row = page.getByRole('article');
  await expect(row).toContainText(new RegExp(`Limit reached, resets \\w+, \\w+ \\d+ at ${clockTime(resetsAt)}`));
  await button(row, 'Continue then').click();
  await expect(row).toHaveCount(0);
  await app.open('/');
  await expect(page.getByText(/^Waiting for the limit · /)).toHaveCount(2);

  await app.open(`/tasks/${taskId}`);
  const banner = page.getByRole('region', { name: /^Limit reached/ });
  await expect(banner).toContainText('continues by itself, once');
  await button(banner, 'Cancel continuing by itself').click();
  await expect(banner).toContainText('waits for you');
  await composer(page).fill('Half typed');
  // The banner's buttons have just changed places, so a first click may be taken for a stray second tap.
  await expect(async () => {
    if (await page.getByRole('dialog').isHidden()) await button(banner, 'Switch agent').click({ timeout: 1000 });
    await expect(page.getByRole('dialog')).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.getByRole('dialog').getByLabel('Agent').selectOption(other.id);
  await button(page, 'Continue now').click();
  hitLimit(await other.nextTurn());
  await expect(transcript(page)).toContainText('from one that reached its limit');
  await expect(banner).toContainText('reset time unknown');
  await expect(composer(page)).toHaveValue('Half typed');
  await button(banner, 'Continue later').click();
  await page.getByRole('menuitem', { name: 'in 1 hour' }).click();
  await expect(banner).toContainText('continues by itself, once');

  await app.open(`/tasks/${held.id}`);
  await expect(banner).toContainText('is used up');
  await button(banner, 'Try now').click();
  (await agent.nextTurn()).say('Painted.').end();
  await expect(transcript(page)).toContainText('Painted.');
  await expect(banner).toHaveCount(0);
});
