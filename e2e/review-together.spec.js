import { expect } from '@playwright/test';
import { addFakeAgent } from '../test/support/fake-agent.js';
import { writeFiles } from '../test/support/scratch.js';
import { headingModule, viteRepository } from '../test/support/vite-app.js';
import { button, doneStatus, goTo, showPanel, statusLine, testWithOwnServer as test } from './support/fixtures.js';

const headingOfApp = (page) => page.frameLocator('iframe[title="The app"]').getByRole('heading');
const fileIn = (page, path) => page.getByRole('group', { name: path });

async function comment(page, path, text) {
  await button(fileIn(page, path), 'Comment on line 1').last().click();
  await page.getByRole('textbox', { name: 'Comment', exact: true }).fill(text);
  await button(page, 'Add comment').click();
  await expect(fileIn(page, path).getByRole('article')).toContainText(text);
}

test('two people, one on a phone, review a change to a Vite app that runs in the sandbox', async ({
  page,
  app,
  program,
  scratch,
  isMobile,
  teammate: { page: ana },
}) => {
  const both = (step) => Promise.all([page, ana].map(step));
  if (process.platform === 'linux') await program.api.sandbox.save.mutate({ isOn: true });
  await program.api.project.saveSettings.mutate({ requiresApproval: true });
  const agent = await addFakeAgent(program, scratch);
  const repositories = [{ path: await viteRepository(program, scratch) }];
  await app.create({ title: 'Announce the sale', agentId: agent.id, repositories });
  const first = await agent.nextTurn();
  const { cwd } = first.peer;
  writeFiles(cwd, {
    'src/heading.js': headingModule('SALE'),
    'src/sale.js': 'export const discount = 0.5;\n',
    'NOTES.md': 'The sale ends on Sunday.\n',
  });
  first.say('The sale is on.').end();

  await test.step('the task waits in its author’s inbox, and Ana is asked to review it', async () => {
    await app.open('/needs-you');
    await ana.goto(`${program.url}/needs-you`);
    await expect(page.getByRole('main')).toContainText('Ready for review');
    await page.getByRole('main').getByRole('link', { name: 'Announce the sale' }).click();
    // The inbox's row has this button too, until the task's page has taken its place.
    await expect(statusLine(page)).toBeVisible();
    await button(page, 'Review…').click();
    await page.getByLabel('Request a review').selectOption({ label: 'Ana' });
    await expect(page.getByRole('dialog')).toContainText('Requested');
    await page.keyboard.press('Escape');
    await expect(ana.getByRole('main').getByRole('link', { name: 'Announce the sale' })).toBeVisible();
    await ana.getByRole('main').getByRole('link', { name: 'Announce the sale' }).click();
  });

  await test.step('they see it running, and discuss it without prompting the agent', async () => {
    await both((device) => showPanel(device, 'Preview'));
    await button(ana, 'Start preview').click();
    await both((device) => expect(headingOfApp(device)).toHaveText('SALE'));
    await both((device) => showPanel(device, 'Changes'));
    await button(isMobile ? page : ana, 'Comment on lines').click();
    await comment(ana, 'src/heading.js', '@Owner must it shout?');
    await button(fileIn(page, 'src/heading.js'), 'Reply').click();
    await page.getByRole('textbox', { name: 'Reply' }).fill('No. Call it Winter sale.');
    await button(page, 'Add reply').click();
    await comment(page, 'src/sale.js', 'A fifth, not half');
    await comment(page, 'NOTES.md', 'I will ask about Sunday');
    await expect(button(ana, '3 open threads')).toBeVisible();
    expect(agent.prompts).toHaveLength(1);
  });

  await test.step('two threads go to the agent, whose edits reload the app', async () => {
    await showPanel(page, 'Preview');
    await button(page.frameLocator('iframe[title="The app"]'), 'In the cart: 0').click();
    await button(ana, 'Send to agent').click();
    await ana.getByRole('checkbox', { name: 'I will ask about Sunday' }).uncheck();
    await button(ana, 'Send 2 threads').click();
    const second = await agent.nextTurn();
    expect(second.text).toMatch(/src\/heading.js:1.*Winter sale.*src\/sale.js:1.*A fifth/s);
    expect(second.text).not.toContain('Sunday');
    writeFiles(cwd, {
      'src/heading.js': headingModule('Winter sale'),
      'src/sale.js': 'export const discount = 0.2;\n',
    });
    second.say('Both are done.').end();
    await expect(headingOfApp(page)).toHaveText('Winter sale');
    await expect(button(page.frameLocator('iframe[title="The app"]'), 'In the cart: 1')).toBeVisible();
  });

  await test.step('Ana sees only what changed since, and approves', async () => {
    await ana.getByRole('combobox', { name: 'Changes to show' }).selectOption({ label: 'Since I last looked' });
    await expect(fileIn(ana, 'NOTES.md')).toBeHidden();
    await expect(fileIn(ana, 'src/sale.js').getByRole('table')).toContainText(/0\.5.*0\.2/);
    await button(ana, 'Review…').click();
    await ana.getByRole('checkbox', { name: 'Also move the task to Done' }).check();
    await button(ana, 'Approve').click();
    await both((device) => expect(doneStatus(device)).toBeVisible());
  });

  await goTo(page, 'Needs you');
  await ana.goto(`${program.url}/needs-you`);
  await both((device) => expect(device.getByText('Nothing needs you')).toBeVisible());
});
