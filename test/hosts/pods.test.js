// The chart's server and its workspaces, each in a Pod. No kubelet runs: support/node.js runs the Pods in podman.
import { readFileSync } from 'node:fs';
import { test as base, expect } from 'vitest';
import { bearer, socketClient } from '../support/clients.js';
import { TaskHandle } from '../support/harness.js';
import { quiz, runTests } from '../support/proof.js';
import { withScratch } from '../support/scratch.js';
import { ServerInCluster } from './support/kubernetes-server.js';

const eventually = (read) => expect.poll(read, { timeout: 180_000 });
const namesOf = (objects) => objects.map(({ metadata }) => metadata.name);

/** A task whose agent runs each message as a shell command. */
class ShellTask extends TaskHandle {
  replies = async () =>
    (await this.transcript()).messages.filter(({ body }) => body.kind === 'agent').map(({ text }) => text.slice(1));

  async sh(command) {
    const before = (await this.replies()).length;
    await this.send(command);
    await eventually(async () => (await this.replies()).length).toBe(before + 1);
    await this.settled();
    return (await this.replies()).at(-1).trim();
  }

  failure = async () => (await this.get()).workspace.attempt?.failure?.cause;

  /** It holds the cluster's own words. */
  setupLog() {
    const socket = socketClient(this.host.url, bearer(this.host.token));
    return new Promise((resolve, onError) => {
      const onData = ({ data }) => data.type === 'setup_log' && resolve(data.text);
      socket.api.workspace.watch.subscribe(this.ref, { onData, onError });
    }).finally(socket.close);
  }
}

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    ({}, use) =>
      withScratch(async (scratch) => {
        const server = await ServerInCluster.start(scratch);
        const source = readFileSync('test/support/shell-agent.js', 'utf8');
        await server.api.agents.save.mutate({ id: 'shell', argv: ['node', '--input-type=module', '--eval', source] });
        await use(server);
      }),
    { scope: 'file' },
  ],

  async newTask({ server, task: running }, use) {
    const made = [];
    await use(async ({ image = server.image, ...fields } = {}) => {
      const path = server.repository(quiz);
      const runsOn = { kind: 'container', image, cpus: 1.5, memoryMegabytes: 1024 };
      await server.api.project.saveRepository.mutate({ path, runsOn });
      const input = { title: 'A task', prompt: 'true', agentId: 'shell', repositories: [{ path }], ...fields };
      made.push(new ShellTask(server, (await server.api.tasks.create.mutate(input)).id));
      return made.at(-1);
    });
    if (running.result?.state === 'fail') console.error(await server.log());
    for (const task of made) await task.do('delete').catch(() => {});
    await eventually(server.workspacePods).toEqual([]);
    await eventually(server.workspaceClaims).toEqual([]);
    expect(server.node.errors.splice(0)).toEqual([]);
  },

  /** It has written a file that git ignores, which is therefore on its volume and in no snapshot. */
  async working({ newTask }, use) {
    const task = await newTask({ prompt: 'echo kept.txt > .gitignore; echo kept > kept.txt' });
    await eventually(task.replies).toHaveLength(1);
    await task.settled();
    await use(task);
  },
});

test('the server’s log has the owner’s link, as the chart’s notes say', async ({ server }) => {
  await eventually(() => server.log()).toMatch(/\/setup#\S+/);
});

test('a task runs to a verified end in a Pod, and deleting it removes its Pod and its claim', async ({
  server,
  newTask,
}) => {
  const task = await newTask({ prompt: 'echo 42 > answer.txt; id -u; pwd', checks: [runTests] });
  await eventually(task.replies).toEqual([expect.stringMatching(/^1000\n\/work\//)]);
  await task.settled();
  await task.move('Done');
  await eventually(task.get).toMatchObject({ state: 'completed', verdict: 'verified' });

  const [claimName, ...otherClaims] = namesOf(await server.workspaceClaims());
  expect(otherClaims).toEqual([]);
  const ran = [...server.node.pods.values()].map(({ pod }) => pod);
  const volumes = ran.filter(({ metadata }) => metadata.namespace === server.release.workspaceNamespace);
  // The clean check and its baseline each had a Pod of their own, without the agent's volume.
  expect(volumes.map(({ spec }) => spec.volumes)).toEqual([
    [{ name: 'work', persistentVolumeClaim: { claimName } }],
    [{ name: 'work', emptyDir: {} }],
    [{ name: 'work', emptyDir: {} }],
  ]);

  await task.do('delete');
  await eventually(server.workspacePods).toEqual([]);
  await eventually(server.workspaceClaims).toEqual([]);
});

test('a missing image is named, and the task runs once it is there', async ({ server, newTask }) => {
  const image = 'localhost/pushed-later:1';
  const task = await newTask({ image, prompt: 'cat answer.txt' });
  await eventually(task.failure).toBe('image_missing');
  expect(await task.setupLog()).toContain(`ErrImagePull: ${image}`);
  await eventually(server.workspacePods).toEqual([]);

  await server.podman.run(['tag', server.image, image]);
  await server.api.workspace.restore.mutate({ ...task.ref, sendsFirstPrompt: true });
  await eventually(task.replies).toEqual(['41\n']);
});

test('an eviction, a full quota and a cluster that is away are each named, and work goes on with its files', async ({
  server,
  working: task,
}) => {
  const { cluster, release, proxy } = server;
  const retry = () => server.api.workspace.restore.mutate(task.ref).catch(() => {});
  const [evicted] = namesOf(await server.workspacePods());
  await cluster.evict(release.workspaceNamespace, evicted);
  await eventually(task.failure).toBe('container_evicted');
  await eventually(server.workspacePods).toEqual([]);

  const quota = await cluster.addQuota(release.workspaceNamespace, { pods: '0' });
  await retry();
  await eventually(task.failure).toBe('quota_full');
  expect(await task.setupLog()).toContain('exceeded quota');
  await cluster.delete(quota);

  const mend = proxy.cut();
  await retry();
  await eventually(task.failure).toBe('engine_away');
  expect(await task.setupLog()).toContain(proxy.url);
  mend();

  await retry();
  await eventually(task.get).toMatchObject({ workspace: { status: 'ready' } });
  expect(await task.sh('cat kept.txt')).toBe('kept');
});

test('a turn that its node evicts keeps what it wrote, and the next message gets a new Pod', async ({
  server,
  working: task,
}) => {
  await task.send('echo begun > begun.txt; sleep 600');
  const [{ id: repositoryId }] = (await task.get()).repositories;
  await eventually(() =>
    server.api.workspace.file.query({ ...task.ref, repositoryId, path: 'begun.txt' }),
  ).toBeDefined();
  const [pod] = await server.workspacePods();
  await server.node.evictUnderPressure(pod);
  await eventually(task.failure).toBe('container_evicted');
  await task.settled();
  expect(await task.notices()).toEqual([['agent_exited', expect.stringContaining('low on resource: memory')]]);

  expect(await task.sh('cat begun.txt kept.txt')).toBe('begun\nkept');
  expect(namesOf(await server.workspacePods())).not.toContain(pod.metadata.name);
});

test('a Pod that runs is not disturbed while the cluster is away', async ({ server, working: task }) => {
  const before = namesOf(await server.workspacePods());
  const mend = server.proxy.cut();
  expect(await task.sh('cat kept.txt').finally(mend)).toBe('kept');
  expect(namesOf(await server.workspacePods())).toEqual(before);
});

test('after a killed server has started again no Pod is left, and work goes on with its files', async ({
  server,
  working: task,
}) => {
  expect(await server.workspacePods()).toHaveLength(1);
  expect(await server.metrics()).toContain('taskproof_containers{engine="kubernetes"} 1');
  await server.node.killContainer(await server.pod());
  await server.connect();
  await eventually(server.workspacePods).toEqual([]);
  expect(await server.podman.containers()).toEqual(namesOf([await server.pod()]));

  expect(await task.sh('cat kept.txt')).toBe('kept');
});
