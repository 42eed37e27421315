import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import Database from 'libsql';
import { test as base, expect } from 'vitest';
import { claude, jsonl, tokens } from '../support/agent-logs.js';
import { addFakeAgent, FakeAgent, refuse } from '../support/fake-agent.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { withScratch, writeFiles, writeScript } from '../support/scratch.js';
import { claimOwner, invite } from '../support/team.js';

const KEY = 'the-real-key';
const SIGN_IN = '"$GEMINI_CLI_HOME/.gemini/oauth_creds.json"';

/** Like Gemini, it saves a sign-in by renaming. As an agent, it reports the one that it found, and refreshes it. */
const standInForGemini = (argv) => `
save() { printf '{"refresh_token":"%s"}' "$1" > ${SIGN_IN}.new && mv ${SIGN_IN}.new ${SIGN_IN}; }
if [ "$1" != --acp ]; then echo 'Paste the code:'; read code; save "$code"; exit; fi
export FOUND=$(cut -d '"' -f 4 ${SIGN_IN}) SETTINGS=$(cat "$GEMINI_CLI_HOME/.gemini/settings.json")
[ -z "$FOUND" ] || save "$FOUND+"
export ANSWER=$(node -e '
  const { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: key } = process.env;
  if (key) fetch(url + "/models", { headers: { "x-goog-api-key": key } }).then((r) => r.text()).then(console.log)')
exec ${argv.join(' ')}`;

// biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
const test = base.extend({ scratch: ({}, use) => withScratch(use) });

async function setUp(scratch, env = {}) {
  const agent = await FakeAgent.start(scratch);
  const bin = scratch.folder();
  writeScript(bin, 'gemini', standInForGemini(agent.argv));
  const server = await TestServer.start(scratch, {
    sandbox: true,
    env: { ...env, PATH: `${bin}:${process.env.PATH}` },
  });
  for (const path of agent.argv.slice(1)) await server.api.sandbox.mount.mutate({ path });
  const repositories = [{ path: scratch.repository() }];
  const { id: repositoryId } = await server.api.project.saveRepository.mutate(repositories[0]);

  /** Has the agent take one turn, and returns what its process saw. */
  async function turn() {
    const { peer, end } = await agent.nextTurn();
    end();
    return peer;
  }
  const newTask = (person) => TaskHandle.create(person, scratch, 'gemini', { repositories });
  return { agent, server, repositoryId, turn, newTask };
}

async function signIn(server, scratch, person, holder, code) {
  const address = { kind: 'gemini', holder };
  await person.api.agents.startSignIn.mutate(address);
  const frames = [];
  const { api } = server.socket(scratch, person.headers);
  api.agents.followSignIn.subscribe(address, { onData: ({ data }) => frames.push(data) });
  await expect.poll(() => JSON.stringify(frames)).toContain('Paste the code');
  await person.api.agents.typeInSignIn.mutate({ ...address, data: `${code}\r` });
  await expect.poll(() => frames.at(-1).type).toBe('exit');
  expect(await person.api.agents.endSignIn.mutate(address)).toEqual({ isSignedIn: true });
}

const accessOf = async ({ api }) => (await api.agents.accounts.query()).find(({ id }) => id === 'gemini');
const filesWith = (text, folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(text))
    .map(({ name }) => name);

test('each person’s agent gets their own account, keeps it refreshed, and loses it with them', async ({ scratch }) => {
  const { server, repositoryId, turn, newTask } = await setUp(scratch);
  await claimOwner(server);
  const [ann, bob, cy] = [
    await invite(server, 'Ann', 'member'),
    await invite(server, 'Bob', 'member'),
    await invite(server, 'Cy', 'member'),
  ];
  const mine = { kind: 'gemini', holder: 'me' };
  await expect(ann.api.agents.startSignIn.mutate({ ...mine, holder: 'project' })).rejects.toThrow('owner role');
  await ann.api.agents.startSignIn.mutate(mine);
  await expect(bob.api.agents.typeInSignIn.mutate({ ...mine, data: 'x' })).rejects.toThrow('no longer open');
  expect(await ann.api.agents.endSignIn.mutate(mine)).toEqual({ isSignedIn: false });

  await signIn(server, scratch, ann, 'me', 'token-of-ann');
  await signIn(server, scratch, bob, 'me', 'token-of-bob');
  await signIn(server, scratch, server, 'project', 'token-of-all');
  expect([(await accessOf(ann)).source, (await accessOf(cy)).source]).toEqual(['own_account', 'project_account']);

  const task = await newTask(ann);
  const first = await turn();
  expect(first.env.FOUND).toBe('token-of-ann');
  expect(JSON.parse(first.env.SETTINGS).security.auth.selectedType).toBe('oauth-personal');

  const { workspace } = await task.settled();
  const data = 'grep -rs token-of /taskproof/home /tmp/agent-home > seen; ls /taskproof >> seen; mv seen listing\n';
  await bob.api.terminal.type.mutate({ ...task.ref, repositoryId, data });
  const listing = join(workspace.paths[0], 'listing');
  await expect.poll(() => existsSync(listing)).toBe(true);
  expect(readFileSync(listing, 'utf8')).toContain('home');
  expect(readFileSync(listing, 'utf8')).not.toMatch(/account|token-of/);

  async function startFor(person) {
    await task.settled();
    await task.chat('end');
    await server.services.runtimes.drain();
    await person.api.chat.send.mutate({ ...task.ref, text: 'Go on' });
    return turn();
  }
  expect((await startFor(bob)).env.FOUND).toBe('token-of-bob');
  expect((await startFor(cy)).env.FOUND).toBe('token-of-all');
  const last = await startFor(ann);
  expect(last.env.FOUND).toBe('token-of-ann+');
  expect(filesWith('token-of', join(server.dataDir, 'sandboxes'))).toEqual([]);

  await ann.api.agents.signOut.mutate(mine);
  await last.closed;
  expect((await accessOf(ann)).source).toBe('project_account');
  await server.api.team.remove.mutate({ person: bob.id });
  await expect.poll(() => filesWith('token-of', join(server.dataDir, 'accounts'))).toHaveLength(1);
  expect(filesWith('token-of-all', join(server.dataDir, 'accounts'))).toHaveLength(1);
  expect(server.loggedErrors).toEqual([]);
});

test('an API key stays outside, other secrets are named, and a sign-out is one person’s', async ({ scratch }) => {
  const provider = createServer(({ url, headers }, response) =>
    response.end(`${url} ${headers['x-goog-api-key'] === KEY}`),
  );
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  scratch.cleanups.push(() => provider.close().closeAllConnections());
  const { agent, server, turn, newTask } = await setUp(scratch, {
    GEMINI_API_KEY: KEY,
    GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${provider.address().port}/base`,
    GOOGLE_CLOUD_ACCESS_TOKEN: 'another secret',
    GEMINI_MAX_TOKENS: '100',
  });
  expect(await accessOf(server)).toMatchObject({
    source: 'api_key',
    withheldKeys: ['GEMINI_API_KEY'],
    exposedVariables: ['GOOGLE_CLOUD_ACCESS_TOKEN'],
  });
  await newTask(server);
  const { env } = await turn();
  expect(env.ANSWER).toBe('/base/models true');
  expect(JSON.stringify(env)).not.toContain(KEY);

  agent.handlers['session/new'] = refuse(-32000, 'Authentication required');
  const refused = await newTask(server);
  await refused.settled();
  const wayOut = expect.stringContaining('Settings, Sandbox');
  expect(await refused.notices()).toEqual([['start_failed', wayOut]]);
  expect(await server.api.agents.check.mutate({ id: 'gemini' })).toMatchObject({
    state: 'needs_sign_in',
    detail: wayOut,
  });
  expect(agent.processes.at(-1).env.HOME).toBe('/taskproof/home');
  expect(readdirSync(join(server.dataDir, 'scratch'))).toEqual([]);
  expect((await server.api.agents.list.query()).find(({ id }) => id === 'gemini').state).toBe('ready');
});

test('a sandbox’s logs count for its chat, and no link or pipe among them is followed', async ({ scratch }) => {
  const server = await TestServer.start(scratch, { sandbox: true });
  const agent = await addFakeAgent(server, scratch);
  const task = await TaskHandle.create(server, scratch, agent.id);
  const { sessionId, end } = await agent.nextTurn();
  end();
  await task.settled();

  const [workspaceId] = readdirSync(join(server.dataDir, 'sandboxes'));
  const home = join(server.dataDir, 'sandboxes', workspaceId, 'home');
  const elsewhere = scratch.folder();
  writeFiles(elsewhere, { [claude.path('private')]: jsonl(claude.reply('private', 'p', 5000, 5000)) });
  writeFiles(home, { [claude.path(sessionId)]: jsonl(claude.reply(sessionId, 'a', 10, 1)) });
  symlinkSync(join(elsewhere, claude.path('private')), join(home, claude.path('file')));
  symlinkSync(join(elsewhere, '.claude/projects/-shop'), join(home, '.claude/projects/folder'));
  execFileSync('mkfifo', [join(home, claude.path('pipe')), join(home, '.codex')]);
  mkdirSync(join(home, '.local/share/opencode'), { recursive: true });
  const database = new Database(join(home, '.local/share/opencode/opencode.db'));
  database.exec('create view session as select 1 as id, 1 as tokens_input');
  database.close();

  const { problems } = await server.api.usage.import.mutate({});
  expect(problems).toMatchObject([{ error: 'Its sessions are not in a plain table.' }]);
  appendFileSync(join(home, claude.path(sessionId)), jsonl(claude.reply(sessionId, 'b', 20, 2)));
  expect(await server.api.usage.import.mutate({})).toMatchObject({ sessions: 1 });
  expect(await server.api.usage.report.query({})).toMatchObject({
    totals: tokens(30, 3),
    byTask: [{ key: task.id }],
  });
});

test('a usage limit holds only those on the same account, and the work goes on with it', { tags: 'slow' }, async ({
  scratch,
}) => {
  const { agent, server, newTask } = await setUp(scratch);
  await claimOwner(server);
  const [ann, bob] = [await invite(server, 'Ann', 'member'), await invite(server, 'Bob', 'member')];
  await signIn(server, scratch, ann, 'me', 'token-of-ann');
  await signIn(server, scratch, bob, 'me', 'token-of-bob');
  const limited = await newTask(ann);
  (await agent.nextTurn()).fail({ code: 429, message: 'Quota exceeded' });
  await limited.settled();
  expect((await (await newTask(ann)).settled()).sessions[0].limitWait.status).toBe('held');

  await newTask(bob);
  expect((await agent.nextTurn()).peer.env.FOUND).toBe('token-of-bob');
  await bob.api.usageLimits.tryNow.mutate(limited.ref);
  expect((await agent.nextTurn()).peer.env.FOUND).toMatch(/^token-of-ann/);
});
