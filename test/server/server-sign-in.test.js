import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/harness.js';
import { requireSignIn } from '../support/offering-agent.js';
import { writeScript } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const stateOf = async (server, id) => (await server.api.agents.list.query()).find((agent) => agent.id === id).state;

async function startSignIn(server, scratch, agentId, methodId) {
  const address = { holder: 'server', agentId };
  await server.api.agents.startSignIn.mutate({ ...address, methodId });
  const frames = [];
  server.socket(scratch).api.agents.followSignIn.subscribe(address, { onData: ({ data }) => frames.push(data) });
  return { address, frames, end: () => server.api.agents.endSignIn.mutate(address) };
}

test('an owner signs an agent in by its link, and the waiting prompt can go', async ({
  server,
  scratch,
  agent,
  newTask,
}) => {
  const account = requireSignIn(agent);
  const task = await newTask();
  await task.settled();
  expect(await stateOf(server, agent.id)).toBe('needs_sign_in');
  expect(await server.api.agents.signInMethods.mutate({ id: agent.id })).toEqual([
    { id: 'device', name: 'Device code', description: null, type: 'agent' },
  ]);

  const { address, frames, end } = await startSignIn(server, scratch, agent.id, 'device');
  await expect
    .poll(() => frames.at(-1)?.link)
    .toEqual({ message: 'Enter the code ABCD-1234', url: 'https://sign-in.invalid/device' });
  await claimOwner(server);
  const member = await invite(server, 'Mia', 'member');
  await expect(member.api.agents.startSignIn.mutate({ ...address, methodId: 'device' })).rejects.toThrow('owner role');
  await expect(server.api.agents.typeInSignIn.mutate({ ...address, data: 'x' })).rejects.toThrow('no terminal');

  account.approve();
  await expect.poll(() => frames.at(-1).outcome).toEqual({ isSignedIn: true });
  expect(await end()).toEqual({ isSignedIn: true });
  expect(await stateOf(server, agent.id)).toBe('ready');
  await task.chat('restart');
  expect((await agent.nextTurn()).text).toContain('Do it');
});

test('a sign-in that is denied, or left open, ends and does not count', async ({ server, scratch, agent }) => {
  const account = requireSignIn(agent);
  await expect(startSignIn(server, scratch, agent.id, 'magic')).rejects.toThrow('It offers: device.');
  const left = await startSignIn(server, scratch, agent.id, 'device');
  await expect.poll(() => left.frames.at(-1)?.link).toBeTruthy();
  server.clock.jump(20 * 60_000);
  await agent.processes.at(-1).closed;
  expect(await left.end()).toEqual({ isSignedIn: false });

  const denied = await startSignIn(server, scratch, agent.id, 'device');
  await expect.poll(() => denied.frames.at(-1)?.link).toBeTruthy();
  account.deny({ code: -32603, message: 'The code has expired' });
  await expect.poll(() => denied.frames.at(-1).outcome).toEqual({ isSignedIn: false, cause: 'The code has expired' });
  expect(await denied.end()).toEqual({ isSignedIn: false });
});

test('an agent’s login command runs in a terminal, with its own arguments', async ({ server, scratch, agent }) => {
  const folder = scratch.folder();
  const saved = join(folder, 'signed-in');
  writeScript(
    folder,
    'agent',
    `[ "$1" = login ] || exec ${agent.argv.join(' ')}\necho "$ASK"; read key; touch ${saved}`,
  );
  await server.api.agents.save.mutate({ id: agent.id, argv: [join(folder, 'agent')] });
  await expect(server.api.agents.signInMethods.mutate({ id: agent.id })).rejects.toThrow('offers no way to sign in');

  const { initialize } = agent.handlers;
  const login = { id: 'login', name: 'Log in', type: 'terminal', args: ['login'], env: { ASK: 'Your key:' } };
  agent.handlers.initialize = () => ({ ...initialize(), authMethods: [{ id: 'x', name: 'X', type: 'novel' }, login] });
  const { address, frames, end } = await startSignIn(server, scratch, agent.id, 'login');
  await expect.poll(() => frames.map(({ text }) => text).join('')).toContain('Your key:');
  await server.api.agents.typeInSignIn.mutate({ ...address, data: 'abc\r' });
  await expect.poll(() => frames.at(-1).type).toBe('exit');
  expect([existsSync(saved), await end()]).toEqual([true, { isSignedIn: true }]);
});
