import { expect } from '@playwright/test';
import { apiClient } from '../test/support/clients.js';
import { inProject, invite } from '../test/support/team.js';
import { button, chooseFromTaskMenu, showPanel, test } from './support/fixtures.js';

const dialog = (page) => page.getByRole('dialog');

async function addMember({ program, ownerHeaders }, projectId, name) {
  const owner = apiClient(program.url, { ...ownerHeaders, ...inProject(projectId) });
  return invite(program, name, 'member', owner);
}

/** Returns the function that lets them load. */
async function holdScripts(page) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/_next/static/**', (route) => held.then(() => route.continue()));
  return release;
}

test('by keyboard: a moved card keeps the focus, early keys reach the palette, and nothing traps or acts unasked', async ({
  page,
  app,
  program,
  sharedServer,
  isMobile,
}) => {
  const { id: taskId } = await app.create({ title: 'Walrus' });
  await program.api.tasks.wait.query({ taskId });
  const member = await addMember(sharedServer, program.projectId, 'Kay');
  await app.open();

  await test.step('a card is moved from its menu', async () => {
    await button(page, 'Task actions').press('Enter');
    await page.getByRole('menuitem', { name: 'Backlog' }).press('Enter');
    await expect(page.getByRole('region', { name: 'Backlog', exact: true }).getByRole('link')).toBeFocused();
  });

  await test.step('keys are typed before New task’s script has come', async () => {
    const release = await holdScripts(page);
    await page.keyboard.type('cgo bx');
    await page.keyboard.press('Backspace');
    release();
    const prompt = page.getByLabel('What should the agent do?');
    await expect(prompt).toBeFocused();
    await page.keyboard.type('ig');
    await expect(prompt).toHaveValue('go big');
    await page.keyboard.press('Escape');
    await expect(dialog(page)).toBeHidden();
  });

  await test.step('keys are typed before the palette’s script has come', async () => {
    const release = await holdScripts(page);
    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type('walx');
    await page.keyboard.press('Backspace');
    release();
    await expect(dialog(page).getByRole('combobox')).toBeFocused();
    await page.keyboard.type('rus');
    await expect(dialog(page).getByRole('combobox')).toHaveValue('walrus');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Walrus');
  });

  await test.step('Shift+Tab leaves the terminal', async () => {
    await showPanel(page, 'Terminal');
    const terminal = page.getByRole('region', { name: 'Terminal' });
    await terminal.click();
    await expect(terminal.getByRole('textbox')).toBeFocused();
    if (!isMobile) await expect(page.getByText('Shift+Tab leaves the terminal')).toBeVisible();
    await page.keyboard.press('Shift+Tab');
    await expect(terminal.getByRole('textbox')).not.toBeFocused();
  });

  await test.step('an arrow key changes no role, and Enter asks first', async () => {
    const roleNow = async () => (await program.api.team.list.query()).find(({ id }) => id === member.id).role;
    await app.open('/settings/team');
    const role = page.getByRole('combobox', { name: 'Role of Kay' });
    await role.press('ArrowUp');
    await expect(button(page, 'Apply')).toBeVisible();
    await role.press('Escape');
    await expect(role).toHaveValue('member');
    await role.press('ArrowUp');
    await role.press('Enter');
    await expect(dialog(page)).toContainText('Change the role of Kay to Viewer?');
    expect(await roleNow()).toBe('member');
    await button(dialog(page), 'Change role').press('Enter');
    await expect(role).toBeFocused();
    expect(await roleNow()).toBe('viewer');
  });
});

test('on a phone: Back closes a sheet, a file and a step, a reload keeps the panel, and names show', {
  tag: '@phone',
}, async ({ page, guest, app, program, sharedServer, isMobile }) => {
  test.skip(!isMobile, 'A desktop shows panels and steps side by side.');
  const { id: taskId, workflowId } = await app.create({ title: 'Walrus' });
  await program.api.tasks.wait.query({ taskId });
  const address = `${program.url}/tasks/${taskId}`;
  const projectName = page.getByText((await program.api.project.me.query()).project.name, { exact: true });
  await app.open();
  await expect(projectName).toBeVisible();
  await page.getByRole('link', { name: 'Walrus' }).click();
  await showPanel(page, 'Files');
  await expect(projectName).toBeVisible();

  await test.step('Back closes one thing at a time', async () => {
    const file = page.getByRole('region', { name: 'README.md' });
    await button(page, 'README.md').click();
    await chooseFromTaskMenu(page, 'Edit…');
    await expect(dialog(page)).toBeVisible();
    await page.goBack();
    await expect(dialog(page)).toBeHidden();
    await expect(file).toBeVisible();
    await page.goBack();
    await expect(file).toBeHidden();
    await expect(page).toHaveURL(address);
  });

  await test.step('a reload keeps the panel, and a tap names who else is there', async () => {
    await page.reload();
    await expect(button(page, 'README.md')).toBeVisible();
    const [name, value] = (await addMember(sharedServer, program.projectId, 'Pia')).headers.cookie.split('=');
    await guest.context().addCookies([{ name, value, url: program.url }]);
    await guest.goto(address);
    await button(page, 'Pia is viewing').tap();
    await expect(page.getByText('Pia is viewing')).toBeVisible();
  });

  await test.step('a sheet that was closed by its button costs no extra Back', async () => {
    await chooseFromTaskMenu(page, 'Edit…');
    await button(dialog(page), 'Cancel').click();
    await page.goBack();
    await expect(page).toHaveURL(`${program.url}/`);
  });

  await test.step('Back closes a step of a workflow', async () => {
    await app.open(`/workflows/${workflowId}`);
    const steps = page.getByRole('list', { name: 'Steps' });
    await steps.getByText('Backlog', { exact: true }).click();
    await expect(steps).toBeHidden();
    await page.goBack();
    await expect(steps).toBeVisible();
  });
});
