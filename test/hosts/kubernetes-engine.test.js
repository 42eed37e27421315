// Against a real control plane. No container runs here: where a kubelet would write a Pod's status, the test does.
import { writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { afterAll, test as base, beforeAll, expect } from 'vitest';
import { SERVER_LABEL } from '@/host/containers/engine';
import { openKubernetesEngine } from '@/host/containers/kubernetes-engine';
import { JumpingClock } from '../support/clock.js';
import { Cluster, uniqueName } from './support/kubernetes.js';
import { ApiProxy } from './support/kubernetes-proxy.js';
import { addNode, confirmDeletion, podPath, reportContainer } from './support/node-object.js';

let cluster;
beforeAll(async () => {
  cluster = await Cluster.start();
  await addNode(cluster, 'node', { cpu: '8' });
});
afterAll(() => cluster?.stop());

const specOf = (more = {}) => ({
  name: uniqueName('pod'),
  image: 'taskproof:test',
  cpus: null,
  memoryMegabytes: null,
  command: ['taskproof', 'runner', '--container'],
  env: {},
  volume: null,
  ...more,
});

const never = new AbortController().signal;
const failure = (reason, words) => ({ reason, detail: expect.stringMatching(words) });

/** A namespace, and an engine that reaches it through a proxy. */
class Setting {
  clock = new JumpingClock();
  engines = [];

  constructor(namespace, proxy) {
    this.namespace = namespace;
    this.proxy = proxy;
    this.pods = `/api/v1/namespaces/${namespace}/pods`;
    this.claims = `/api/v1/namespaces/${namespace}/persistentvolumeclaims`;
    this.engine = this.open();
  }

  open({ token = cluster.adminToken, url = this.proxy.url, ...options } = {}) {
    const env = { KUBECONFIG: cluster.writeKubeconfig({ token, url, namespace: this.namespace }) };
    const engine = openKubernetesEngine({ serverId: 'server_1', env, clock: this.clock, ...options });
    this.engines.push(engine);
    return engine;
  }

  /** Resolves once the scheduler has given the Pod a node. */
  async startOnNode(more, engine = this.engine) {
    const spec = specOf(more);
    const { ended } = await engine.start(spec, never);
    const read = () => cluster.get(`${this.pods}/${spec.name}`);
    await expect.poll(async () => (await read()).spec.nodeName).toBe('node');
    return { name: spec.name, ended, pod: await read() };
  }

  async close() {
    for (const engine of this.engines) engine.close();
    this.proxy.close();
    await cluster.delete(this.pods, { gracePeriodSeconds: 0 });
  }
}

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's dependencies from this pattern
  setting: async ({}, use) => {
    const setting = new Setting(await cluster.createNamespace(), await ApiProxy.start(cluster));
    await use(setting);
    await setting.close();
  },
  engine: ({ setting }, use) => use(setting.engine),
});

test('a container is a restricted Pod with its limits, and a volume is a claim that outlives it', async ({
  setting,
}) => {
  const engine = setting.open({ storageClass: 'fast', volumeGigabytes: 3 });
  const spec = specOf({ cpus: 1.5, memoryMegabytes: 768, volume: 'work-1', env: { TOKEN: 'a$(HOME)' } });
  const { ended } = await engine.start(spec, never);

  const pod = await cluster.get(`${setting.pods}/${spec.name}`);
  expect(pod.metadata.labels).toEqual({ [SERVER_LABEL]: 'server_1' });
  expect(pod.spec).toMatchObject({ restartPolicy: 'Never', enableServiceLinks: false });
  // The API server would have added a volume for a service account's token.
  expect(pod.spec.volumes).toEqual([{ name: 'work', persistentVolumeClaim: { claimName: 'work-1' } }]);
  expect(pod.spec.containers).toMatchObject([
    {
      command: spec.command,
      env: [{ name: 'TOKEN', value: 'a$$(HOME)' }],
      resources: { requests: { cpu: '1500m', memory: '768Mi' }, limits: { cpu: '1500m', memory: '768Mi' } },
      volumeMounts: [{ mountPath: '/work' }],
    },
  ]);
  const claim = await cluster.get(`${setting.claims}/work-1`);
  expect(claim.spec).toMatchObject({ storageClassName: 'fast', resources: { requests: { storage: '3Gi' } } });
  expect(await engine.list()).toEqual([spec.name]);

  await engine.remove(spec.name);
  expect(await ended).toMatchObject(failure('container_failed', /removed/));
  expect(await engine.list()).toEqual([]);

  // A quota with no room for another claim does not stand in the way of one that exists.
  await cluster.addQuota(setting.namespace, { persistentvolumeclaims: '1' });
  const next = specOf({ volume: 'work-1' });
  await engine.start(next, never);
  expect(await cluster.list(setting.claims)).toMatchObject([{ metadata: { uid: claim.metadata.uid } }]);

  await engine.remove(next.name);
  await engine.removeVolume('work-1');
  await expect.poll(() => engine.listVolumes()).toEqual([]);
  await engine.remove(next.name);
  await engine.removeVolume('work-1');
});

test('another server’s Pods and claims are neither listed, removed nor mounted', async ({ setting, engine }) => {
  const other = setting.open({ serverId: 'server_2' });
  const spec = specOf({ volume: 'theirs' });
  await other.start(spec, never);

  expect([await engine.list(), await engine.listVolumes()]).toEqual([[], []]);
  await engine.remove(spec.name);
  await engine.removeVolume('theirs');
  await expect(engine.start(specOf({ volume: 'theirs' }), never)).rejects.toMatchObject(
    failure('container_failed', /"theirs" already exists/),
  );
  expect([await other.list(), await other.listVolumes()]).toEqual([[spec.name], ['theirs']]);
  expect((await cluster.get(`${setting.claims}/theirs`)).metadata.deletionTimestamp).toBeUndefined();
});

test('a removal waits for the node, and gives up on one that is down', async ({ setting, engine }) => {
  const { name, pod } = await setting.startOnNode();
  expect(pod.spec.volumes).toEqual([{ name: 'work', emptyDir: {} }]);

  let outcome;
  engine.remove(name).then(
    () => (outcome = 'removed'),
    (error) => (outcome = error),
  );
  await expect.poll(() => [...setting.clock.timers].some(({ due }) => isWithin(due, 30, 45))).toBe(true);
  setting.clock.jump(45_000);
  await expect.poll(() => outcome).toMatchObject(failure('engine_away', /still there.*node may be down/));

  const again = engine.remove(name);
  await confirmDeletion(cluster, pod);
  await again;
  expect(await engine.list()).toEqual([]);

  function isWithin(time, fromSeconds, toSeconds) {
    const seconds = (time - setting.clock.now()) / 1000;
    return seconds > fromSeconds && seconds <= toSeconds;
  }
});

test('a full quota refuses the start, and a Pod that fits no node says why it waits', async ({ setting, engine }) => {
  const large = specOf({ cpus: 64 });
  await engine.start(large, never);
  await expect.poll(() => engine.whyWaiting(large.name)).toMatchObject(failure('quota_full', /Insufficient cpu/));

  const { name, pod } = await setting.startOnNode();
  await reportContainer(cluster, pod, { waiting: { reason: 'ContainerCreating' } });
  expect(await engine.whyWaiting(name)).toBeNull();

  await cluster.addQuota(setting.namespace, { pods: '2', persistentvolumeclaims: '0' });
  await expect(engine.start(specOf(), never)).rejects.toMatchObject(failure('quota_full', /exceeded quota.*pods=2/));
  await expect(engine.start(specOf({ volume: 'work-1' }), never)).rejects.toMatchObject(
    failure('quota_full', /exceeded quota.*persistentvolumeclaims=0/),
  );
});

test('a Pod that breaks a rule of the namespace fails in the API’s words', async ({ setting, engine }) => {
  await cluster.create(`/api/v1/namespaces/${setting.namespace}/limitranges`, {
    metadata: { name: 'small' },
    spec: { limits: [{ type: 'Container', max: { cpu: '1' } }] },
  });
  await expect
    .poll(() => engine.start(specOf({ cpus: 2 }), never).catch((error) => error))
    .toMatchObject(failure('container_failed', /maximum cpu usage per Container is 1/));
});

const waiting = (reason) => ({ waiting: { reason, message: 'about taskproof:test' } });

test.for([
  ['ErrImagePull', waiting('ErrImagePull'), 'image_missing', /ErrImagePull: about taskproof:test/],
  ['ImagePullBackOff', waiting('ImagePullBackOff'), 'image_missing', /ImagePullBackOff/],
  ['InvalidImageName', waiting('InvalidImageName'), 'image_missing', /InvalidImageName/],
  ['ErrImageNeverPull', waiting('ErrImageNeverPull'), 'image_missing', /ErrImageNeverPull/],
  ['a bad configuration', waiting('CreateContainerConfigError'), 'container_failed', /ConfigError/],
  ['OOMKilled', { terminated: { exitCode: 137, reason: 'OOMKilled' } }, 'container_evicted', /OOMKilled/],
  [
    'an exit',
    { terminated: { exitCode: 3, reason: 'Error', message: '\u001b[31mno\0 token\u001b[0m\n' } },
    'container_failed',
    /^Exit code 3: no.? token$/,
  ],
])('a container’s state is named: %s', async ([, state, reason, words], { setting }) => {
  const { pod, ended } = await setting.startOnNode();
  await reportContainer(cluster, pod, state);
  expect(await ended).toMatchObject(failure(reason, words));
});

async function preempt({ pod }) {
  const priorityClassName = uniqueName('urgent');
  await cluster.create('/apis/scheduling.k8s.io/v1/priorityclasses', {
    metadata: { name: priorityClassName },
    value: 1000,
  });
  const { securityContext, containers, volumes } = pod.spec;
  const urgent = { metadata: { name: 'urgent' }, spec: { securityContext, containers, volumes, priorityClassName } };
  await expect.poll(() => cluster.create(`/api/v1/namespaces/${pod.metadata.namespace}/pods`, urgent)).toBeDefined();
}

const underPressure = { phase: 'Failed', reason: 'Evicted', message: 'The node was low on resource: memory.' };

test.for([
  ['the Eviction API', ({ pod, name }) => cluster.evict(pod.metadata.namespace, name), /EvictionByEvictionAPI/],
  ['preemption', preempt, /PreemptionByScheduler/],
  ['node pressure', ({ pod }) => cluster.patch(`${podPath(pod)}/status`, { status: underPressure }), /low on resource/],
  ['deletion', ({ pod }) => cluster.delete(podPath(pod)), /was deleted/],
  ['forced deletion', ({ pod }) => confirmDeletion(cluster, pod), /was deleted/],
])('an eviction is named: %s', async ([, evict, words], { setting }) => {
  const started = await setting.startOnNode({ cpus: 6 });
  await reportContainer(cluster, started.pod, { running: {} });
  await evict(started);
  expect(await started.ended).toMatchObject(failure('container_evicted', words));
});

test('one watch serves every Pod, and catches up after it broke', async ({ setting }) => {
  const { proxy } = setting;
  const [exits, vanishes, staysOn] = [
    await setting.startOnNode(),
    await setting.startOnNode(),
    await setting.startOnNode(),
  ];
  await expect.poll(() => proxy.watches.length).toBe(1);

  const mend = proxy.cut();
  await reportContainer(cluster, exits.pod, { terminated: { exitCode: 1 } });
  await confirmDeletion(cluster, vanishes.pod);
  mend();
  expect(await exits.ended).toMatchObject(failure('container_failed', /Exit code 1/));
  expect(await vanishes.ended).toMatchObject(failure('container_evicted', /was deleted/));

  await expect.poll(() => proxy.watches.length).toBe(2);
  await reportContainer(cluster, staysOn.pod, { terminated: { exitCode: 2 } });
  expect(await staysOn.ended).toMatchObject(failure('container_failed', /Exit code 2/));
});

test('a watch that gets a 410, or that goes silent, is replaced', async ({ setting }) => {
  const { proxy, clock } = setting;
  // An API server remembers no version from before its start.
  await cluster.killApiServer();
  await cluster.startApiServer();
  const tooOld = await cluster.get(`${setting.pods}?watch=true&resourceVersion=1&timeoutSeconds=5`);
  expect(tooOld).toMatchObject({ type: 'ERROR', object: { code: 410 } });

  proxy.intercept = (url) => {
    if (!url.searchParams.has('watch')) return false;
    if (proxy.watches.length === 1) url.searchParams.set('resourceVersion', '1');
    return proxy.watches.length === 2;
  };
  const { pod, ended } = await setting.startOnNode();
  await expect.poll(() => proxy.watches.length).toBe(2);
  await reportContainer(cluster, pod, { terminated: { exitCode: 1 } });
  clock.jump(135_000);
  expect(await ended).toMatchObject(failure('container_failed', /Exit code 1/));
});

test('an API that refuses, or does not answer, is named in its own words', async ({ setting, engine }) => {
  const { proxy, clock, namespace } = setting;
  const withoutRole = setting.open({ token: await cluster.tokenOf(namespace, 'default') });
  await expect(withoutRole.start(specOf(), never)).rejects.toMatchObject(
    failure('engine_away', /serviceaccount:.*:default" cannot create resource "pods"/),
  );
  await expect(setting.open({ token: 'wrong' }).list()).rejects.toMatchObject(failure('engine_away', /Unauthorized/));
  await expect(setting.open({ kubernetesNamespace: 'absent' }).start(specOf(), never)).rejects.toMatchObject(
    failure('engine_away', /namespaces "absent" not found/),
  );

  proxy.intercept = (_url, reply) => Boolean(reply.writeHead(502).end('<html>'));
  await expect(engine.list()).rejects.toMatchObject(failure('engine_away', /502 Bad Gateway/));

  proxy.intercept = () => {
    clock.jump(15_000);
    return true;
  };
  await expect(engine.list()).rejects.toMatchObject(failure('engine_away', /no answer within 15 seconds/));
});

test('KUBECONFIG may list several files, and one that is of no use is named', async ({ setting }) => {
  const open = (...files) =>
    openKubernetesEngine({ serverId: 'server_1', env: { KUBECONFIG: files.join(delimiter) }, clock: setting.clock });
  const { name } = await setting.startOnNode();
  const good = cluster.writeKubeconfig({ token: cluster.adminToken, namespace: setting.namespace });
  expect(await open(good, cluster.writeKubeconfig({ token: 'wrong' })).list()).toEqual([name]);

  const file = cluster.file('broken');
  expect(() => open(file)).toThrow(/kubeconfig .*broken cannot be read: ENOENT/);
  writeFileSync(file, 'kind: Config');
  expect(() => open(file)).toThrow(/no current context/);
  writeFileSync(file, 'token: [a-secret');
  expect(() => open(file)).toThrow(/cannot be read(?![\s\S]*a-secret)/);
});

test('a start that was called off makes nothing', async ({ engine }) => {
  await expect(engine.start(specOf({ volume: 'work-1' }), AbortSignal.abort())).rejects.toThrow(/aborted/);
  expect([await engine.list(), await engine.listVolumes()]).toEqual([[], []]);
});

test('a Pod outlasts an API server that is killed, and is followed again afterwards', async ({ setting }) => {
  const engine = setting.open({ url: cluster.url });
  const { name, pod, ended } = await setting.startOnNode({}, engine);

  await cluster.killApiServer();
  const calls = [engine.start(specOf(), never), engine.whyWaiting(name), engine.list(), engine.remove(name)];
  for (const { reason } of await Promise.allSettled(calls))
    expect(reason).toMatchObject(failure('engine_away', /ECONNREFUSED/));

  await cluster.startApiServer();
  await reportContainer(cluster, pod, { terminated: { exitCode: 137, reason: 'OOMKilled' } });
  expect(await ended).toMatchObject(failure('container_evicted', /OOMKilled/));
});
