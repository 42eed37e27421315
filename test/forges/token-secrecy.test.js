// With the built program, so that its whole log, its children's environments and its data folder are the real ones.

import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { bearer, failureOf, socketClient } from '../support/clients.js';
import { addFakeAgent } from '../support/fake-agent.js';
import { TaskHandle, TestServer } from '../support/harness.js';
import { Program } from '../support/program.js';
import { testWithUnknownForge as test } from './support/fixtures.js';

function withInput(program, input, ...args) {
  const running = program.run(['forge', ...args]);
  running.stdin.end(input);
  return running;
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

test('tokens from the CLI are kept nowhere in the clear, and are asked for again without their key', {
  timeout: 120_000,
}, async ({ forge, scratch }) => {
  const program = await (await Program.create(scratch)).serve();
  const own = await forge.addUser();
  const add = ['add', forge.kind, '--url', forge.url];
  const seen = {};

  seen.added = await withInput(program, `\uFEFF${forge.bot.token}\r\n`, ...add);
  expect(seen.added.stderr + seen.added.stdout).toBe(`Connected to ${forge.url} as ${forge.bot.login}.`);
  seen.own = await withInput(program, own.token, 'add', forge.kind, '--mine', '--json');
  expect(JSON.parse(seen.own.stdout).personalTokens).toMatchObject([{ login: own.login }]);
  const misplaced = await withInput(program, '', ...add, own.token);
  expect(misplaced.stderr).toContain('the token on standard input');
  seen.misplaced = misplaced.stderr;

  const onData = (frame) => seen.events.push(frame);
  seen.events = [];
  const socket = socketClient(program.url, bearer(program.token));
  socket.api.project.follow.subscribe({}, { onData });

  const hosted = await forge.createRepository(undefined, { isPrivate: true });
  const path = await hosted.clone(scratch);
  const agent = await addFakeAgent(program, scratch);
  const checkEnvironment = join(scratch.root, 'check-environment');
  const checks = [{ kind: 'command', argv: ['sh', '-c', `env > ${checkEnvironment}`] }];
  const task = await TaskHandle.create(program, scratch, agent.id, { repositories: [{ path }], checks });
  const turn = await agent.nextTurn();
  seen.agentEnvironment = turn.peer.env;
  writeFileSync(join(turn.peer.cwd, 'new.txt'), 'new\n');
  turn.say('Done').end();
  await task.settled();
  await task.proof('run');
  await task.settled();
  await program.api.workspace.commit.mutate(task.ref);
  const denied = await program.api.workspace.push.mutate(task.ref).catch((error) => error);
  expect(denied.message).toContain(`personal token of ${own.login}`);
  // Masked, it is still a phrase that a browser can translate.
  expect(JSON.stringify(denied.data.values)).toContain('{0} was refused in {1}. {2}');
  seen.denied = { message: denied.message, data: denied.data };
  await hosted.addWriter(own);
  seen.pushed = await program.api.workspace.push.mutate(task.ref);
  expect(await hosted.git('branch', '--remotes')).toMatch(/taskproof/);
  seen.checkEnvironment = readFileSync(checkEnvironment, 'utf8');
  expect([seen.agentEnvironment.PATH, seen.checkEnvironment]).toEqual([
    expect.any(String),
    expect.stringMatching(/PATH=/),
  ]);

  // A forge's error page may quote the request.
  const [{ id: forgeId }] = await program.api.forges.list.query();
  const quoting = forge.intercept(() => true, { status: 500, body: { message: `Bad header: ${forge.bot.token}` } });
  const again = { kind: forge.kind, url: forge.url, token: forge.bot.token, requestKey: 'again' };
  seen.refusal = await failureOf(program.api.forges.add.mutate(again));
  quoting.release();
  await program.api.forges.add.mutate(again);
  const { secret } = await program.json('forge', 'webhook');
  await expect.poll(() => seen.events.some(({ data }) => data.event?.type === 'forges.put')).toBe(true);
  await socket.close();

  const backup = join(scratch.root, 'copy.backup');
  await program.api.backup.create.mutate({ file: backup });
  seen.backup = gunzipSync(readFileSync(backup)).toString();
  expect(seen.backup).toContain(own.login);
  const { stdout, stderr } = await program.kill('SIGTERM');
  seen.log = stdout + stderr;

  const keyFile = join(program.dataDir, 'forge-tokens.key');
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  const tokens = [forge.bot.token, own.token];
  const secrets = [...tokens, secret, readFileSync(keyFile, 'utf8').trim()];
  const holds = (text, some) => some.some((each) => text.includes(each));
  expect(Object.keys(seen).filter((name) => holds(JSON.stringify(seen[name]), secrets))).toEqual([]);
  const files = [...filesIn(program.dataDir), ...filesIn(path)];
  expect(files.filter((file) => holds(readFileSync(file), tokens))).toEqual([]);

  renameSync(keyFile, `${keyFile}.elsewhere`);
  await program.serve();
  const unreadable = { cause: 'token', message: expect.stringContaining('Enter the token again') };
  await expect
    .poll(() => program.api.forges.list.query())
    .toMatchObject([{ problem: unreadable, personalTokens: [{ problem: unreadable }] }]);
  expect((await program.run(['forge', 'list'])).stdout).toContain('forge-tokens.key is missing');
  expect(await program.api.forges.add.mutate({ ...again, requestKey: 'restored' })).toMatchObject({
    id: forgeId,
    problem: null,
  });
  expect(await program.json('forge', 'remove', `${forge.url}/`)).toEqual({ id: forgeId, url: forge.url });
});

test('a forge that hangs does not hold up the server’s end', async ({ forge, scratch }) => {
  const server = await TestServer.start(scratch);
  await forge.addTo(server.api);
  server.clock.freeze();
  const hang = forge.intercept(() => true, 'hang');
  const checking = failureOf(server.api.forges.check.mutate({ forgeId: forge.id }));
  await hang.reached;
  await server.services.forges.close();
  expect((await checking).message).toContain('Taskproof is closing');
  expect((await server.api.forges.list.query())[0].problem).toBeNull();
});
