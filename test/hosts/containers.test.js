// Tasks in containers of our Dockerfile's image, from end to end: the built server, real podman, and its runners.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect } from 'vitest';
import { catalogue } from '@/server/agents/catalogue';
import { onlyTheModel, sandboxSettings } from '../agents/sandbox-settings.js';
import { callOf, MODEL_KEY, startModel } from '../agents/scripted-model.js';
import { claude, tokens } from '../support/agent-logs.js';
import { test as base, TaskHandle } from '../support/harness.js';
import { quiz, runTests, shell } from '../support/proof.js';
import { shellTask } from '../support/sandboxed.js';
import { git } from '../support/scratch.js';
import { runInContainer, serveWithContainers, setupLogOf, shellAgentArgv } from './support/containers.js';
import { baseImage, taskproofImage } from './support/image.js';

const eventually = (read) => expect.poll(read, { timeout: 60_000 });
const failureOf = (task) => async () => (await task.get()).workspace.attempt?.failure?.cause;

async function retry(task) {
  await task.host.api.workspace.restore.mutate({ ...task.ref, sendsFirstPrompt: true });
  await eventually(task.get).toMatchObject({ workspace: { status: 'ready', attempt: { failure: null } } });
}

/** After a repair, the first message is still answered. */
async function expectToRecover(task) {
  await retry(task);
  await eventually(task.log).toContainEqual(expect.stringContaining('>41'));
}

/** Git ignores `kept.txt`, so it is in no snapshot, and only the volume can keep it. */
const LEAVE_FILES = 'echo kept > kept.txt; echo remembered > ~/memory';
const READ_FILES = 'cat kept.txt ~/memory';

let image;
beforeAll(async () => {
  image = await taskproofImage();
});

const test = base.extend({
  /** Starts a server with the shell agent, and a repository that runs in a container. */
  setUp: ({ scratch }, use) =>
    use(async ({ image: named = image, ...options } = {}) => {
      const served = await serveWithContainers(scratch, options);
      const { program } = served;
      const path = scratch.repository({ ...quiz, '.gitignore': 'kept.txt\n' });
      await program.api.agents.save.mutate({ id: 'shell', argv: shellAgentArgv() });
      await runInContainer(program, path, named, { cpus: 1.5, memoryMegabytes: 2048 });
      const repositories = [{ path }];
      return {
        ...served,
        path,
        create: (fields, agent = 'shell') => TaskHandle.create(program, scratch, agent, { repositories, ...fields }),
        afterFirstTurn: (fields) => shellTask(program, scratch, { repositories, ...fields }),
      };
    }),
});

test('a task is verified by checks in a container of their own, merged, and deleted with its volume', async ({
  setUp,
}) => {
  const { podman, program, path, afterFirstTurn } = await setUp();
  const elsewhere = shell('test "$(hostname)" != "$(cat agent-host)" && test ! -e ~/memory && test -d /opt/taskproof');
  const { task, sh, ...workspace } = await afterFirstTurn({
    prompt: `echo 42 > answer.txt; hostname > agent-host; ${LEAVE_FILES}`,
    checks: [runTests, elsewhere],
  });
  expect(await sh(`id -u; pwd; test -e ${program.dataDir} || echo apart`)).toMatch(/^1000\n\/work\/.+\napart$/);
  await task.move('Done');
  await eventually(task.get).toMatchObject({ state: 'completed', verdict: 'verified' });

  const [volume, ...otherVolumes] = await podman.volumes();
  expect(otherVolumes).toEqual([]);
  const containers = await Promise.all((await podman.containers()).sort().map((name) => podman.inspect(name)));
  // The workspace's own sorts last, after those of the checks.
  const mounts = containers.map(({ Mounts }) => Mounts.map(({ Name }) => Name));
  expect([mounts[0], mounts.at(-1), mounts.flat()]).toEqual([[], [volume], [volume]]);
  for (const { HostConfig } of containers) expect(HostConfig.Memory).toBe(2 ** 31);

  await workspace.do('merge', { ...workspace.address, message: 'Answer' });
  expect(git(path, 'show', 'main:answer.txt')).toBe('42');

  await task.do('delete');
  await eventually(() => podman.volumes()).toEqual([]);
  expect(await podman.containers()).toEqual([]);
});

test('an idle container is removed, and the chat resumes in another with its files and its home', async ({ setUp }) => {
  const { podman, afterFirstTurn } = await setUp({ flags: ['--idle-minutes=0.05'] });
  const { task, sh } = await afterFirstTurn({ prompt: LEAVE_FILES });
  const first = await sh('hostname');
  await eventually(() => podman.containers()).toEqual([]);
  expect((await task.get()).workspace.status).toBe('idle');

  expect(await sh(`test "$(hostname)" != ${first} && ${READ_FILES}`)).toBe('kept\nremembered');
});

test('Usage counts the logs in a container, also those that were written just before it was archived', async ({
  setUp,
}) => {
  const { podman, program, afterFirstTurn } = await setUp();
  const { task, sh } = await afterFirstTurn({ prompt: `mkdir -p $(dirname ~/${claude.path('shell')})` });
  const logReply = (session, id, input) => `echo '${JSON.stringify(claude.reply(session, id, input, 1))}'`;
  const append = (id, input) => sh(`${logReply('shell', id, input)} >> ~/${claude.path('shell')}`);
  async function counted() {
    expect((await program.api.usage.import.mutate({})).problems).toEqual([]);
    return (await program.api.usage.report.query({})).totals;
  }

  await append('first', 10);
  await sh(`touch ~/${claude.path('empty')}`);
  await sh(`${logReply('linked', 'linked', 5000)} > ~/elsewhere; ln -s ~/elsewhere ~/${claude.path('linked')}`);
  expect(await counted()).toEqual(tokens(10, 1));
  await append('second', 20);
  expect(await counted()).toEqual(tokens(30, 2));
  expect((await program.api.usage.report.query({})).byTask).toMatchObject([{ key: task.id }]);

  // No reading in the background may fetch the last one.
  await program.api.usage.turnOff.mutate();
  await append('third', 40);
  await task.do('archive');
  await eventually(() => podman.containers()).toEqual([]);
  expect(await counted()).toEqual(tokens(70, 3));
  expect(await podman.containers()).toEqual([]);

  const copies = () => readdirSync(join(program.dataDir, 'sandboxes'));
  expect(copies()).toHaveLength(1);
  await task.do('delete');
  await eventually(copies).toEqual([]);
});

test('a missing image is named on the task, and Retry works once it is there', async ({ setUp }) => {
  const { podman, create } = await setUp({ image: 'team-image:1' });
  const task = await create({ prompt: 'cat answer.txt' });
  await eventually(failureOf(task)).toBe('image_missing');
  await task.settled();
  expect(await setupLogOf(task)).toContain('team-image:1');

  await podman.run(['tag', image, 'team-image:1']);
  await expectToRecover(task);
});

test('an image without taskproof is named, and Retry takes the repository’s new image', async ({ setUp }) => {
  const { program, path, create } = await setUp({ image: await baseImage() });
  const task = await create({ prompt: 'cat answer.txt' });
  await eventually(failureOf(task)).toBe('container_failed');
  await task.settled();
  expect(await setupLogOf(task)).toContain('has no "taskproof" on its PATH');

  await runInContainer(program, path, image);
  await expectToRecover(task);
});

test('an engine that is away is named on a new task, spares a running one, and Retry works when it is back', async ({
  setUp,
}) => {
  const { podman, create, afterFirstTurn } = await setUp();
  const running = await afterFirstTurn({ prompt: LEAVE_FILES });
  await podman.stopApi();
  const task = await create({ prompt: 'cat answer.txt' });
  await eventually(failureOf(task)).toBe('engine_away');
  await task.settled();
  expect(await running.sh(READ_FILES)).toBe('kept\nremembered');

  await podman.startApi();
  await expectToRecover(task);
});

test('a container that is killed in mid-turn is named, and work goes on with what the turn wrote', async ({
  setUp,
}) => {
  const { podman, afterFirstTurn } = await setUp();
  const { task, sh } = await afterFirstTurn();
  const [name] = await podman.containers();
  await task.send(`${LEAVE_FILES}; sleep 600`);
  await eventually(() => podman.lines('exec', name, 'cat', '/work/home/memory')).toEqual(['remembered']);

  await podman.run(['kill', name]);
  await eventually(failureOf(task)).toBe('container_evicted');
  await task.settled();
  // Another is started at once, for the snapshot of that turn.
  await eventually(() => podman.containers()).not.toContain(name);

  await retry(task);
  expect(await sh(READ_FILES)).toBe('kept\nremembered');
});

test('no container is left once a killed server has started again, nor after a stop', async ({ setUp }) => {
  const { podman, program, serve, afterFirstTurn } = await setUp();
  const { sh } = await afterFirstTurn({ prompt: LEAVE_FILES });
  await program.kill('SIGKILL');
  expect(await podman.containers()).toHaveLength(1);
  await serve();
  await eventually(() => podman.containers()).toEqual([]);

  expect(await sh(READ_FILES)).toBe('kept\nremembered');
  expect(await podman.containers()).toHaveLength(1);
  expect((await program.kill('SIGTERM')).exitCode).toBe(0);
  expect(await podman.containers()).toEqual([]);
  expect(await podman.volumes()).toHaveLength(1);
});

test('Claude Code completes a verified task without its key, and remembers in its next container', async ({
  scratch,
  setUp,
}) => {
  const withClaude = await taskproofImage({ agents: [catalogue.claude.package] });
  const model = await startModel(scratch);
  const { env, profile } = sandboxSettings.claude(model.url, MODEL_KEY);
  const network = onlyTheModel(model.url);
  const { podman, program, serve, create } = await setUp({ image: withClaude, env: { ...env, ...network.env } });
  await program.api.sandbox.save.mutate(network.sandbox);
  await program.api.agents.save.mutate({ id: 'claude', ...profile });

  // The model answers only a request that has the key.
  const fix = { name: 'Bash', input: { command: 'echo 42 > answer.txt', description: 'Fix the answer' } };
  const pending = [{ call: fix }];
  model.script(({ tools }) => (tools.includes('Bash') ? pending.shift() : undefined));
  const note = callOf('task', { action: 'comment', text: 'From the container.' });
  const task = await create({ prompt: `The code word is marzipan. ${note}`, checks: [runTests] }, 'claude');
  await task.settled();
  expect(await task.notices()).toEqual([]);
  expect(JSON.stringify(await task.receipt())).toContain('From the container.');

  const [name] = (await podman.containers()).filter((container) => container.includes('-work-'));
  const everything = 'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; find /work /tmp -type f -exec cat {} +';
  const { stdout: inside } = await podman.run(['exec', name, 'sh', '-c', everything], { reject: false });
  const settings = JSON.stringify(await podman.inspect(name));
  const holds = (text) => (inside + settings).includes(text);
  expect([holds('ANTHROPIC_API_KEY=placeholder'), holds('marzipan'), holds(MODEL_KEY)]).toEqual([true, true, false]);

  await task.move('Done');
  await eventually(task.get).toMatchObject({ state: 'completed', verdict: 'verified' });

  await program.kill('SIGTERM');
  expect(await podman.containers()).toEqual([]);
  await serve();
  await task.send('What was the code word?');
  await task.settled();
  const { history } = model.calls.find((call) => call.hasTools && call.history.includes('What was the code word?'));
  expect([history.includes('marzipan'), history.includes('<earlier-conversation>')]).toEqual([true, false]);
});
