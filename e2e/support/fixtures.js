import { test as base, expect } from '@playwright/test';
import { Program } from '../../test/support/program.js';
import { addPuppet } from '../../test/support/puppet.js';
import { Scratch } from '../../test/support/scratch.js';
import { screens } from './chromium.js';

export const owner = { name: 'Owner', email: 'owner@example.com', password: 'a long password' };

async function useOtherKind(browser, isMobile, storageState, use) {
  const screen = isMobile ? { ...screens.desktop, isMobile: false, hasTouch: false } : screens.phone;
  const context = await browser.newContext({ ...screen, storageState });
  await use(await context.newPage());
  await context.close();
}

/** Each test has the built program to itself, on a fresh data folder. A script error in a page fails it. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async scratch({}, use) {
    const scratch = new Scratch();
    await use(scratch);
    await scratch.remove();
  },
  program: async ({ scratch }, use) => use(await (await Program.create(scratch)).serve()),

  agent: async ({ program, scratch }, use) => use(await addPuppet(program, scratch)),

  async page({ page }, use) {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },

  /** Signs the page in as the owner, and gives ways to reach a screen. */
  async app({ page, program, scratch }, use) {
    await page.request.post(`${program.url}/auth/claim`, {
      data: { ...owner, token: new URL(program.ownerLink).hash.slice(1) },
    });
    const repositories = [{ path: scratch.repository(undefined, 'shop') }];
    const create = (fields) =>
      program.api.tasks.create.mutate({ title: 'A task', prompt: 'Hello', agentId: 'demo', repositories, ...fields });
    await use({
      repository: repositories[0].path,
      create,
      open: (path = '/') => page.goto(program.url + path),
      /** The page of a task whose first turn has ended. */
      async openTask(fields) {
        const task = await program.api.tasks.wait.query({ taskId: (await create(fields)).id });
        await page.goto(`${program.url}/tasks/${task.id}`);
        await expect(transcript(page)).toBeVisible();
        return { taskId: task.id };
      },
    });
  },

  /** A second browser, of the other kind, signed in as the owner too. */
  other: async ({ browser, page, isMobile, app: _signedIn }, use) =>
    useOtherKind(browser, isMobile, await page.context().storageState(), use),

  /** A second browser, of the other kind, that is not signed in. */
  guest: ({ browser, isMobile }, use) => useOtherKind(browser, isMobile, undefined, use),
});

export const transcript = (page) => page.getByRole('log');
export const composer = (page) => page.getByRole('textbox', { name: 'Message' });
export const button = (within, name) => within.getByRole('button', { name, exact: true });

export async function send(page, text) {
  await composer(page).fill(text);
  await page.getByRole('button', { name: /^(Send|Add to queue)$/ }).click();
  await expect(composer(page)).toHaveValue('');
}

export async function chooseFromTaskMenu(page, item, within = page) {
  await button(within, 'Task actions').click();
  await page.getByRole('menuitem', { name: item }).click();
}

export const showPanel = (page, name) => page.getByRole('tab', { name }).or(button(page, name)).click();

/** To a screen that a phone keeps in its More menu. */
export async function goTo(page, name) {
  const navigation = page.getByRole('navigation', { name: 'Main' });
  const entry = navigation.getByRole('link', { name }).or(button(navigation, 'More'));
  const isMenu = (await entry.getAttribute('href')) === null;
  await entry.click();
  if (isMenu) await page.getByRole('menuitem', { name }).click();
}
