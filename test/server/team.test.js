import { once } from 'node:events';
import { expect } from 'vitest';
import { limits } from '@/domain/limits';
import { TYPING_MS } from '@/domain/presence';
import { processTable } from '@/host/process/process-table';
import { links } from '@/server/db/schema/team';
import { replacePassword } from '@/server/team/accounts';
import { hashPassword } from '@/server/team/password';
import { apiClient, bearer, failureOf } from '../support/clients.js';
import { RegisteredFolder, WRITE } from '../support/contracts.js';
import { test as base, TestServer } from '../support/harness.js';
import { releaseRuntimes, workspaceOf } from '../support/kept-workspace.js';
import { Program } from '../support/program.js';
import { holdNextCheck } from '../support/restore-barrier.js';
import {
  accountOf,
  browserOf,
  claimOwner,
  errorOf,
  inProject,
  invite,
  outsider,
  PASSWORD,
  post,
} from '../support/team.js';

const MINUTE_MS = 60_000;

const test = base.extend({
  owner: [async ({ server }, use) => use(await claimOwner(server)), { scope: 'file', auto: true }],
});

const codeOf = async (call) => (await failureOf(call))?.code;
const signIn = (server, name, password = PASSWORD) => post(server, '/auth/sign-in', { ...accountOf(name), password });

test('an invitation lets one person in, with its role, however many race for it', { tags: 'postgres' }, async ({
  server,
}) => {
  const { token } = await server.api.team.invite.mutate({ role: 'viewer' });
  expect(await (await post(server, '/auth/link', { token })).json()).toEqual({
    kind: 'invitation',
    name: 'Owner',
    project: 'Default',
    role: 'viewer',
    signedInAs: null,
  });
  expect(JSON.stringify(await server.services.db.select().from(links))).not.toContain(token);

  const join = (account) => post(server, '/auth/join', { token, account });
  expect((await errorOf(join(accountOf('Owner')))).message).toContain('already has an account');
  expect((await errorOf(post(server, '/auth/pair', { token }))).message).toContain('not valid');
  const replies = await Promise.all(['First', 'Second'].map((name) => join(accountOf(name))));
  expect((await errorOf(replies.find(({ ok }) => !ok))).message).toBe(
    'This invitation has already been used. Ask an owner for a new one.',
  );
  expect(
    (
      await browserOf(
        server,
        replies.find(({ ok }) => ok),
      )
    ).role,
  ).toBe('viewer');
});

test('an invitation that expired, was withdrawn, or whose maker is no longer an owner is refused', async ({
  server,
}) => {
  const refusal = async ({ token }) =>
    (await errorOf(post(server, '/auth/join', { token, account: accountOf('Late') }))).message;
  const former = await invite(server, 'Former', 'owner');
  const orphan = await former.api.team.invite.mutate({ role: 'owner' });
  await server.api.team.setRole.mutate({ person: 'FORMER@example.com', role: 'member' });
  const withdrawn = await server.api.team.invite.mutate({ role: 'member' });
  await server.api.team.withdraw.mutate({ id: withdrawn.id });
  const old = await server.api.team.invite.mutate({ role: 'member', note: 'For later' });
  expect(await server.api.team.invitations.query()).toMatchObject([{ note: 'For later' }]);
  server.clock.jump(limits.invitationDays * 24 * 60 * MINUTE_MS);

  expect([await refusal(orphan), await refusal(withdrawn), await refusal(old)]).toEqual(
    ['not valid', 'not valid', 'has expired'].map((words) => expect.stringContaining(words)),
  );
  expect(await server.api.team.invitations.query()).toEqual([]);
});

test('one account joins several projects, and a page opens the one that its task is in', async ({
  server,
  newTask,
}) => {
  const other = await outsider(server, 'Elsewhere');
  const { ref } = await newTask({ step: 'Backlog' });
  expect((await other.api.project.me.query(ref)).project.name).toBe('Elsewhere');
  const join = async () =>
    post(server, '/auth/join', await server.api.team.invite.mutate({ role: 'viewer' }), other.headers);
  expect((await join()).ok).toBe(true);
  expect((await errorOf(join())).code).toBe('conflict');

  expect(await other.api.project.me.query({ ...ref, projectId: other.project.id })).toMatchObject({
    role: 'viewer',
    project: { name: 'Default' },
  });
  expect((await other.api.project.me.query({ projectId: other.project.id })).role).toBe('owner');
  expect(await codeOf(server.api.project.create.mutate({ name: 'ELSEWHERE' }))).toBe('conflict');

  // The CLI outlasts its owner's removal.
  const home = apiClient(server.url, { ...other.headers, ...inProject('elsewhere') });
  await home.team.remove.mutate({ person: 'owner@example.com' });
  expect(await apiClient(server.url, { ...server.headers, ...inProject('Elsewhere') }).team.list.query()).toMatchObject(
    [{ name: 'Elsewhere' }],
  );
  expect(await codeOf(home.team.remove.mutate({ person: other.id }))).toBe('precondition');
});

test('an owner whose call was let in before they were demoted changes nobody’s role', async ({ server }) => {
  const first = await outsider(server, 'Rivals');
  const second = await invite(server, 'Rival', 'owner', first.api);
  const { authenticator, members, invitations } = server.services;
  const letIn = await authenticator.identify({ cookie: second.headers.cookie.split('=')[1] });
  await first.api.team.setRole.mutate({ person: second.id, role: 'member' });
  await expect(members.change(letIn, second.id, 'owner')).rejects.toMatchObject({ code: 'forbidden' });
  await expect(invitations.create(letIn, { role: 'owner', note: '' })).rejects.toMatchObject({ code: 'forbidden' });
});

test('a terminal that was asked for before a removal does not start after it', { tags: 'postgres' }, async ({
  server,
  reviewed,
}) => {
  const leaver = await invite(server, 'Slow', 'member');
  const { address, path } = await workspaceOf(reviewed);
  await releaseRuntimes(reviewed);
  const held = holdNextCheck(path);
  const typed = codeOf(leaver.api.terminal.type.mutate({ ...address, data: 'true\n' }));
  const release = await held;
  await server.api.team.remove.mutate({ person: leaver.id });
  await release();
  expect(await typed).toBe('forbidden');
});

test('no stream runs over HTTP, where a removal could not end it', async ({ server }) => {
  const reply = await fetch(`${server.url}/trpc/project.follow?input={}`, { headers: server.headers });
  expect(await reply.text()).toContain('METHOD_NOT_SUPPORTED');
});

test('two projects do not write in one directory at once', async ({ server, scratch }) => {
  const root = scratch.folder();
  const [ours, theirs] = [
    await RegisteredFolder.register(server, root),
    await RegisteredFolder.register(await outsider(server, 'Neighbour'), root),
  ];
  const [running, waiting] = [await ours.planScript('exec sleep 600', WRITE), await theirs.planScript('true')];
  await ours.approve(running);
  await ours.launch(running);
  expect((await failureOf(theirs.launch(waiting))).message).toBe(
    'Another project is running an attempt in that directory. Wait for it.',
  );
  await ours.do('cancel', running);
});

test('removing someone ends their sockets, tokens and terminals, and frees their tasks', { tags: 'postgres' }, async ({
  server,
  scratch,
  reviewed,
}) => {
  const leaver = await invite(server, 'Leaver', 'member');
  const { token } = await leaver.api.personalTokens.create.mutate({ name: 'Script' });
  const { repositories } = await server.api.tasks.assign.mutate({ ...reviewed.ref, person: leaver.id });
  const address = { ...reviewed.ref, repositoryId: repositories[0].id };
  const { api, sockets } = server.socket(scratch, leaver.headers);
  let screen = '';
  api.terminal.follow.subscribe(address, { onData: ({ data }) => (screen += data.text) });
  await api.terminal.type.mutate({ ...address, data: `sh -c 'echo "pid $$."; exec sleep 600'\n` });
  await expect.poll(() => screen).toMatch(/pid \d+\./);

  await Promise.all([once(sockets[0], 'close'), server.api.team.remove.mutate({ person: leaver.id })]);
  await expect.poll(() => processTable.inspect(Number(screen.match(/pid (\d+)\./)[1]))).toBeNull();
  expect(await codeOf(leaver.api.tasks.get.query(reviewed.ref))).toBe('forbidden');
  expect(await codeOf(apiClient(server.url, bearer(token)).tasks.list.query({}))).toBe('unauthorized');
  expect((await reviewed.get()).assigneeId).toBeNull();
});

test('a revoked device or token loses its open socket', { tags: 'postgres' }, async ({ server, scratch }) => {
  const desk = await invite(server, 'Devices', 'member');
  const iPhone =
    'Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile Safari/604.1';
  const phone = await browserOf(server, post(server, '/auth/sign-in', accountOf('Devices'), { 'user-agent': iPhone }));
  const { id: tokenId, token } = await desk.api.personalTokens.create.mutate({ name: 'Script' });
  const device = (await desk.api.account.devices.query()).find(({ isThis }) => !isThis);
  expect(device.name).toBe('Safari · iPhone');
  const script = apiClient(server.url, bearer(token));
  const managing = [
    script.account.pair.mutate(),
    script.personalTokens.create.mutate({ name: 'Spare' }),
    script.personalTokens.revoke.mutate({ id: tokenId }),
  ];
  expect(await Promise.all(managing.map(codeOf))).toEqual(['forbidden', 'forbidden', 'forbidden']);
  const code = await phone.api.account.pair.mutate();

  for (const [headers, revoke] of [
    [phone.headers, () => desk.api.account.revokeDevice.mutate({ id: device.id })],
    [bearer(token), () => desk.api.personalTokens.revoke.mutate({ id: tokenId })],
  ]) {
    const { api, sockets } = server.socket(scratch, headers);
    await api.team.list.query();
    await Promise.all([once(sockets[0], 'close'), revoke()]);
    expect(await codeOf(apiClient(server.url, headers).team.list.query())).toBe('unauthorized');
  }
  expect((await post(server, '/auth/pair', code)).status).toBe(401);
});

test('a pairing code works once, for minutes, and a newer one replaces it', async ({ server }) => {
  const person = await invite(server, 'Pairs', 'viewer');
  const pair = (code) => post(server, '/auth/pair', code);
  const [replaced, code] = [await person.api.account.pair.mutate(), await person.api.account.pair.mutate()];
  expect((await errorOf(pair(replaced))).message).toContain('not valid');
  expect((await browserOf(server, pair(code))).id).toBe(person.id);
  expect((await errorOf(pair(code))).message).toContain('already been used');
  const late = await person.api.account.pair.mutate();
  server.clock.jump(limits.linkMinutes * MINUTE_MS);
  expect((await errorOf(pair(late))).message).toContain('has expired');
});

test('where only a browser decides, the CLI cannot make itself one', { tags: 'postgres' }, async ({
  server,
  owner,
}) => {
  await owner.api.project.saveSettings.mutate({ decidesInBrowserOnly: true });
  const calls = [server.api.account.pair.mutate(), server.api.team.invite.mutate({ role: 'member' })];
  expect(await Promise.all(calls.map(codeOf))).toEqual(['forbidden', 'forbidden']);
  await owner.api.project.saveSettings.mutate({ decidesInBrowserOnly: false });
});

test('repeated wrong passwords shut an email out for a while, known or not, and nobody else', {
  tags: 'postgres',
}, async ({ server }) => {
  await invite(server, 'Guessed', 'member');
  for (const name of ['Guessed', 'Nobody']) {
    const guesses = await Promise.all(
      Array.from({ length: limits.wrongPasswords + 3 }, () => signIn(server, name, 'wrong')),
    );
    expect(guesses.filter(({ status }) => status === 403)).toHaveLength(3);
  }
  expect((await errorOf(signIn(server, 'Guessed'))).message).toMatch(/^Too many wrong passwords. Try again in 15 min/);
  expect((await signIn(server, 'Owner')).ok).toBe(true);
  server.clock.jump(limits.passwordWindowMinutes * MINUTE_MS);
  expect((await signIn(server, 'Guessed')).ok).toBe(true);
});

test('a new password signs the other devices out', async ({ server }) => {
  const desk = await invite(server, 'Careful', 'member');
  const phone = await browserOf(server, signIn(server, 'Careful'));
  const change = (current) => desk.api.account.changePassword.mutate({ current, password: 'another password' });
  expect(await codeOf(change('wrong'))).toBe('validation');
  await change(PASSWORD);
  expect([await codeOf(phone.api.team.list.query()), await codeOf(desk.api.team.list.query())]).toEqual([
    'unauthorized',
    undefined,
  ]);
  expect([(await signIn(server, 'Careful')).ok, (await signIn(server, 'Careful', 'another password')).ok]).toEqual([
    false,
    true,
  ]);
});

test('a sign-in that a new password overtakes leaves no device', async ({ server }) => {
  const { id } = await invite(server, 'Overtaken', 'member');
  const { accounts, log } = server.services;
  const replacement = await hashPassword('another password');
  // Its lookup is queued first, and the slow hash follows that.
  const signingIn = accounts.signIn(accountOf('Overtaken'), '').catch(({ code }) => code);
  await log.commit((tx) => replacePassword(tx, id, replacement));
  expect(await server.services.devices.find(await signingIn)).toBeUndefined();
});

test('a task is its maker’s until assigned, and its trail says who did what', async ({
  server,
  owner,
  reviewed,
  agent,
}) => {
  const [member, viewer] = [await invite(server, 'Doer', 'member'), await invite(server, 'Watcher', 'viewer')];
  const { ref } = reviewed;
  expect((await reviewed.get()).assigneeId).toBe(owner.id);
  expect(await codeOf(server.api.tasks.assign.mutate({ ...ref, person: viewer.id }))).toBe('precondition');
  await server.api.tasks.assign.mutate({ ...ref, person: member.email });
  expect((await server.api.tasks.list.query({ assigneeId: member.id })).items).toMatchObject([{ id: reviewed.id }]);

  await member.api.chat.send.mutate({ ...ref, text: 'Go on\nwith it' });
  const turn = await agent.nextTurn();
  const asked = turn.ask('Run the tests');
  await expect.poll(async () => (await reviewed.get()).sessions[0].asking).toBe(true);
  await owner.api.chat.answer.mutate({ ...ref, kind: 'allow_once' });
  await asked;
  turn.end();
  await reviewed.settled();
  await member.api.tasks.move.mutate({ ...ref, step: 'Done' });
  await reviewed.settled();

  const { activity, history } = await reviewed.details();
  expect(activity.map(({ by, action, subject }) => [by, action, subject])).toEqual([
    ['Owner', 'allowed', 'Run the tests'],
    ['Doer', 'wrote', 'Go on'],
    ['Owner', 'assigned', 'Doer'],
  ]);
  expect(history[0]).toMatchObject({ step: 'Done', by: 'Doer', channel: 'browser', signOff: true });
});

test('presence shows who views and types, until they stop or leave', async ({ server, scratch, owner, newTask }) => {
  const { id: taskId } = await newTask({ step: 'Backlog' });
  const typist = await invite(server, 'Typist', 'member');
  let seen;
  const onData = ({ data }) => (seen = data.visits.filter(({ userId }) => userId !== owner.id));
  server.socket(scratch).api.presence.follow.subscribe({ taskId: null }, { onData });
  const { api, close } = server.socket(scratch, typist.headers);
  api.presence.follow.subscribe({ taskId }, {});
  const isShown = (isTyping) => expect.poll(() => seen).toEqual([{ userId: typist.id, taskId, isTyping }]);

  await isShown(false);
  const resume = server.clock.freeze();
  await api.presence.type.mutate({ taskId, isTyping: true });
  await isShown(true);
  server.clock.jump(TYPING_MS);
  await isShown(false);
  resume();
  await close();
  await expect.poll(() => seen).toEqual([]);
});

test('links name the public address, if there is one', async ({ scratch }) => {
  const server = await TestServer.start(scratch, { publicUrl: new URL('https://tasks.example') });
  expect((await failureOf(server.api.account.pair.mutate())).message).toContain('no account yet');
  await claimOwner(server);
  expect(await server.api.account.pair.mutate()).toMatchObject({ origins: ['https://tasks.example'], isPublic: true });
});

test('the CLI invites, pairs, and lets an owner who forgot the password back in', async ({ scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  const lost = await claimOwner(program);
  const tokenOf = ({ url }) => new URL(url).hash.slice(1);
  const invitation = await program.json('team', 'invite', '--role', 'viewer');
  await post(program, '/auth/join', { token: tokenOf(invitation), account: accountOf('Guest') });
  await program.json('team', 'role', 'guest@example.com', 'member');
  expect((await program.json('team', 'list')).items).toMatchObject([
    { role: 'owner' },
    { name: 'Guest', role: 'member' },
  ]);
  await program.json('project', 'create', 'Second');
  expect((await program.json('project', 'list')).items.map(({ name }) => name)).toEqual(['Default', 'Second']);
  expect((await program.json('pair')).error.message).toContain('--host 0.0.0.0');

  const recovery = { token: tokenOf(await program.json('recover')), password: 'a new password' };
  expect((await browserOf(program, post(program, '/auth/recover', recovery))).role).toBe('owner');
  expect((await errorOf(post(program, '/auth/recover', recovery))).message).toContain('already been used');
  expect(await codeOf(lost.api.team.list.query())).toBe('unauthorized');
  expect((await signIn(program, 'Owner', 'a new password')).ok).toBe(true);

  await program.kill('SIGTERM');
  const noWildcard = await program.run(['serve', '--preview-url', 'https://preview.example']);
  expect(noWildcard.stderr).toContain('whose host begins with "*."');
  await program.serve('--public-url', 'https://tasks.example');
  const { stdout } = await program.run(['pair']);
  expect(stdout).toMatch(/[▀▄█ ]{30}\n[\s\S]*https:\/\/tasks\.example\/join#/);
  expect((await browserOf(program, post(program, '/auth/pair', { token: stdout.split('#')[1].trim() }))).name).toBe(
    'Owner',
  );
});
