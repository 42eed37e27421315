import { expect } from '@playwright/test';
import { button, composer, goTo, showPanel, test, transcript } from './support/fixtures.js';

const prompt = (page) => page.getByLabel('What should the agent do?');

test('a second project keeps its own drafts, filter and export, and gets through its failures', {
  tag: ['@both', '@slow'],
}, async ({ page, app, program, sharedServer, scratch, isMobile }) => {
  const second = await sharedServer.addProject();
  scratch.cleanups.push(second.endWork);
  const nameOf = async ({ api }) => (await api.project.me.query()).project.name;
  const expectProject = async (project) =>
    expect(page.getByText(await nameOf(project), { exact: true }).first()).toBeVisible();
  async function switchTo(project) {
    const name = await nameOf(project);
    await (isMobile ? button(page, 'More') : page.locator('nav [aria-haspopup=menu]')).click();
    await Promise.all([page.waitForEvent('load'), page.getByRole('menuitem', { name, exact: true }).click()]);
    await expectProject(project);
  }

  await test.step('what is typed in the first stays there', async () => {
    await app.open();
    await page.getByRole('searchbox').fill('first');
    await button(page, 'New task').click();
    await prompt(page).fill('For the first');
    await button(page, 'Cancel').click();
    await switchTo(second);
    await expect(page.getByRole('searchbox')).toHaveValue('');
    await button(page, 'New task').click();
    await expect(prompt(page)).toHaveValue('');
  });

  await test.step('a refused task survives a reload, while another tab is in the first', async () => {
    await prompt(page).fill('For the second');
    await page.getByLabel('Repository', { exact: true }).fill(scratch.folder());
    await button(page, 'Start task').click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('is not a git repository');
    const otherTab = await page.context().newPage();
    await otherTab.goto(program.url);
    await expect(otherTab.getByRole('main')).toBeVisible();
    await otherTab.close();
    await page.reload();
    await expectProject(second);
    await button(page, 'New task').click();
    await expect(prompt(page)).toHaveValue('For the second');
    await page.getByLabel('Repository', { exact: true }).fill(app.repository);
    await expect(page.getByLabel('Base branch')).toHaveText('main');
    await button(page, 'Start task').click();
    await expect(transcript(page)).toContainText('I changed nothing here');
  });

  await test.step('a message that could not be sent goes out later, and a file downloads', async () => {
    await page.route('**/trpc/chat.send*', (route) => route.abort());
    await composer(page).fill('Sent late');
    const aborted = page.waitForEvent('requestfailed', (request) => request.url().includes('chat.send'));
    await page.getByRole('button', { name: /^(Send|Add to queue)$/ }).click();
    await aborted;
    await page.unrouteAll({ behavior: 'ignoreErrors' });
    await expect(transcript(page)).toContainText('Sent late');
    await showPanel(page, 'Files');
    await button(page, 'README.md').click();
    const link = page.getByRole('region', { name: 'README.md' }).getByRole('link');
    expect((await page.request.get(program.url + (await link.getAttribute('href')))).status()).toBe(200);
  });

  await test.step('the export is its own', async () => {
    await app.open();
    await goTo(page, 'Usage');
    const href = await page.getByRole('link', { name: 'Export CSV' }).getAttribute('href');
    expect(new URL(href, program.url).searchParams.get('project')).toBe(second.projectId);
    expect((await page.request.get(program.url + href)).status()).toBe(200);
  });

  await test.step('the first has its draft and no task, and a link to a workflow opens that one’s project', async () => {
    await switchTo(program);
    await button(page, 'New task').click();
    await expect(prompt(page)).toHaveValue('For the first');
    expect((await program.api.tasks.list.query({})).items).toEqual([]);
    const [{ workflowId }] = (await second.api.tasks.list.query({})).items;
    await app.open(`/workflows/${workflowId}`);
    await expect(page.getByRole('list', { name: 'Steps' })).toBeVisible();
  });
});
