import { expect } from '@playwright/test';
import { button, declineSandbox, owner, showPanel } from '../support/fixtures.js';

export async function firstVisit({ tour, page, program }) {
  await tour.open('/sign-in');
  await tour.stop('no owner', 'This server has no owner yet');
  await tour.open(`/setup${new URL(program.ownerLink).hash}`);
  await tour.stop('set-up', 'Create the owner’s account');
  await page.getByLabel('Name').fill(owner.name);
  await page.getByLabel('Email').fill(owner.email);
  await page.getByLabel('Password').fill(owner.password);
  await declineSandbox(page);
  await button(page, 'Create account').click();
  await tour.stop('empty board', 'Hand over your first task');
  for (const [path, readyWhen] of [
    ['/needs-you', 'Nothing needs you'],
    ['/tasks', 'No tasks yet'],
    ['/runs', 'Nothing is scheduled'],
    ['/search', 'Find anything that was said'],
    ['/usage', 'See what your agents cost'],
  ]) {
    await tour.open(path);
    await tour.stop(`empty ${path}`, readyWhen);
  }
}

export async function links({ tour, page, api, program }) {
  const pairing = await page.request.post(`${program.url}/trpc/account.pair`, { data: {} });
  const offers = [
    ['pairing', (await pairing.json()).result.data.token, 'Pair this device'],
    ['invitation', (await api.team.invite.mutate({ role: 'member' })).token, 'invited you as a member'],
    ['recovery', (await api.account.recover.mutate({ email: owner.email })).token, 'Set a new password'],
    ['refused link', 'unknown', 'This link does not work'],
  ];
  await page.context().clearCookies();
  for (const [name, token, readyWhen] of offers) {
    await tour.open(`/join#${token}`);
    await tour.stop(name, readyWhen);
  }
  await tour.open('/sign-in');
  await page.getByLabel('Email').fill('vera@example.com');
  await page.getByLabel('Password').fill('not the password');
  await button(page, 'Sign in').click();
  await tour.stop('sign-in', 'do not match');
}

export async function asViewer({ tour, page, pages, api }) {
  await tour.open('/sign-in');
  await page.getByLabel('Email').fill('vera@example.com');
  await page.getByLabel('Password').fill(owner.password);
  await button(page, 'Sign in').click();
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeVisible();
  for (const [path, readyWhen] of [
    ['/', 'Answer support ticket 6'],
    ['/needs-you', 'Needs sign-off'],
    ['/search?q=discount', 'discount'],
    ['/runs/new', 'Viewers cannot schedule tasks'],
    ['/settings', 'No checks yet'],
    ['/settings/sandbox', 'Only an owner can change these settings'],
    ['/settings/runners', 'Viewers cannot see runners'],
    ['/settings/connections', 'No tokens yet'],
    [pages.working, 'Permission needed'],
  ]) {
    await tour.open(path);
    await tour.stop(`viewer: ${readyWhen}`, readyWhen);
    await expect(
      page.getByRole('button', { name: /^(New task|Task actions|Yes|Approve|Allow…?|Add (agent|host|mount))$/ }),
    ).toHaveCount(0);
  }
  await showPanel(page, 'Files');
  await tour.stop('viewer: files', 'Files are for members');
  await api.team.remove.mutate({ person: 'vera@example.com' });
  await tour.stop('removed', 'You are no longer in this project');
}
