import { randomUUID } from 'node:crypto';
import { test as base, expect } from '@playwright/test';
import { addFakeAgent } from '../../test/support/fake-agent.js';
import { Program } from '../../test/support/program.js';
import { withScratch } from '../../test/support/scratch.js';
import { accountOf, browserOf, claimOwner, post } from '../../test/support/team.js';
import { screens } from './chromium.js';
import { SharedServer } from './shared-server.js';

export const owner = { name: 'Owner', email: 'owner@example.com', password: 'a long password' };

async function withOtherKindOfDevice(browser, isMobile, use) {
  const screen = isMobile ? { ...screens.desktop, isMobile: false, hasTouch: false } : screens.phone;
  const context = await browser.newContext(screen);
  await use(await context.newPage());
  await context.close();
}

export function addCookie(context, url, { cookie }) {
  const [name, value] = cookie.split('=');
  return context.addCookies([{ name, value, url, httpOnly: true }]);
}

/**
 * Each test has a new project, on the built program that its worker keeps running. A script error in a page fails it, and
 * so does a message whose part of the catalogue was not loaded.
 */
export const test = base.extend({
  sharedServer: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    ({}, use) => withScratch(async (scratch) => use(await SharedServer.start(scratch))),
    { scope: 'worker' },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  scratch: ({}, use) => withScratch(use),

  async program({ sharedServer, scratch }, use) {
    const project = await sharedServer.addProject();
    scratch.cleanups.push(project.endWork);
    await use(project);
  },

  /** Signs a browser in as the owner, with the test's project as the one that it had open last. */
  signIn: ({ sharedServer, program }, use) =>
    use(async (context) => {
      await addCookie(context, program.url, sharedServer.ownerHeaders);
      await context.addInitScript(
        ({ url, id }) => location.origin === url && localStorage.setItem('taskproof.project', id),
        { url: program.url, id: program.projectId },
      );
    }),

  agent: async ({ program, scratch }, use) => use(await addFakeAgent(program, scratch)),

  async page({ page }, use) {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.text().includes('MISSING_MESSAGE') && errors.push(message.text()));
    await use(page);
    expect(errors).toEqual([]);
  },

  /** Signs the page in as the owner, and gives ways to reach a screen. */
  async app({ page, program, scratch, signIn }, use) {
    await signIn(page.context());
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
  other: ({ browser, isMobile, signIn }, use) =>
    withOtherKindOfDevice(browser, isMobile, async (page) => {
      await signIn(page.context());
      await use(page);
    }),

  /** Ana, a member of the project, in a second browser of the other kind. */
  async teammate({ browser, isMobile, program, signIn: _claimsOwner }, use) {
    const { token } = await program.api.team.invite.mutate({ role: 'member' });
    // The tests of a worker share one server, and so its accounts.
    const account = { ...accountOf('Ana'), email: `${randomUUID()}@example.com` };
    const { id, headers, api } = await browserOf(program, post(program, '/auth/join', { token, account }));
    await withOtherKindOfDevice(browser, isMobile, async (page) => {
      await addCookie(page.context(), program.url, headers);
      await use({ id, api, page });
    });
  },

  /** A second browser, of the other kind, that is not signed in. */
  guest: ({ browser, isMobile }, use) => withOtherKindOfDevice(browser, isMobile, use),
});

/** For a test that stops the server, or changes what its projects share: accounts, or the logs in its home folder. */
export const testWithOwnServer = test.extend({
  program: async ({ scratch }, use) => use(await (await Program.create(scratch)).serve()),

  async signIn({ program }, use) {
    const { headers } = await claimOwner(program);
    await use((context) => addCookie(context, program.url, headers));
  },
});

export const transcript = (page) => page.getByRole('log');
export const composer = (page) => page.getByRole('textbox', { name: 'Message' });
export const button = (within, name) => within.getByRole('button', { name, exact: true });
/** The open task's status, proof and delivery. */
export const statusLine = (page) => page.getByRole('region', { name: 'Where the task stands' });
export const doneStatus = (page) => statusLine(page).getByText('Status: Done', { exact: true });

export async function send(page, text) {
  await composer(page).fill(text);
  await page.getByRole('button', { name: /^(Send|Add to queue)$/ }).click();
  await expect(composer(page)).toHaveValue('');
}

/** In a form that offers it, which is only where it can start. */
export async function declineSandbox(page) {
  if (process.platform === 'linux') await page.getByRole('checkbox', { name: 'Run tasks in a sandbox' }).uncheck();
}

export async function chooseFromTaskMenu(page, item, within = page) {
  await button(within, 'Task actions').click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** A phone keeps some panels in its More menu, and has the count of threads in a button's name. */
export async function showPanel(page, name) {
  const bar = page.getByRole('navigation', { name: 'Panels' });
  const isUnderMore = ['Files', 'Terminal', 'Details'].includes(name);
  const entry = page.getByRole('tab', { name }).or(button(bar, isUnderMore ? 'More' : new RegExp(`^${name}`)));
  const isMenu = (await entry.getAttribute('aria-haspopup')) === 'menu';
  await entry.click();
  if (isMenu) await page.getByRole('menuitem', { name }).click();
}

/** To a screen that a phone keeps in its More menu. */
export async function goTo(page, name) {
  const navigation = page.getByRole('navigation', { name: 'Main' });
  const entry = navigation.getByRole('link', { name }).or(button(navigation, 'More'));
  const isMenu = (await entry.getAttribute('href')) === null;
  await entry.click();
  if (isMenu) await page.getByRole('menuitem', { name }).click();
}

/** Uses the select of an agent's mode or model, which a phone keeps behind a button. */
export async function withAgentSetting(page, name, use) {
  const select = page.getByRole('combobox', { name, exact: true });
  const opener = button(page, 'Agent settings');
  await expect(select.or(opener).first()).toBeVisible();
  const isFolded = await select.isHidden();
  if (isFolded) await opener.click();
  await use(select);
  if (isFolded) await page.keyboard.press('Escape');
}
