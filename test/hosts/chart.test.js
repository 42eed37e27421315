// Real Helm against a real control plane. No container runs here, and nothing enforces a NetworkPolicy.
import { readFileSync } from 'node:fs';
import { BlockList } from 'node:net';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { systemClock } from '@/common/clock';
import { SERVER_LABEL } from '@/host/containers/engine';
import { openKubernetesEngine } from '@/host/containers/kubernetes-engine';
import { Cluster } from './support/kubernetes.js';
import { CHART, Release, valuesFile } from './support/kubernetes-chart.js';
import { podPath, reportContainer } from './support/node-object.js';

const EVERYTHING = {
  image: { repository: 'registry.example.com/taskproof', tag: 'mine', pullSecrets: ['registry'] },
  publicUrl: 'https://tasks.example.com',
  previewUrl: 'https://*.preview.example.com',
  database: { existingSecret: 'postgres', key: 'uri' },
  envFromSecrets: ['agent-keys'],
  extraEnv: [{ name: 'TZ', value: 'Europe/Paris' }],
  extraArgs: ['--idle-minutes', '5'],
  persistence: { existingClaim: 'kept' },
  ingress: { enabled: true, className: 'traefik', annotations: { 'example.com/a': 'b' }, tlsSecret: 'certificate' },
  nodeSelector: { pool: 'servers' },
  tolerations: [{ key: 'servers', operator: 'Exists' }],
  workspaces: {
    storageClass: 'fast',
    volumeGigabytes: 4,
    defaultResources: { limits: { memory: '2Gi' } },
    quota: { pods: 20, 'requests.memory': '64Gi' },
    networkPolicy: { extraEgress: [{ to: [{ ipBlock: { cidr: '10.1.2.3/32' } }] }] },
  },
};

let cluster;
let release;
beforeAll(async () => {
  cluster = await Cluster.start();
  release = await Release.install(cluster);
});
afterAll(() => cluster?.stop());

const networking = (namespace, resource) =>
  cluster.list(`/apis/networking.k8s.io/v1/namespaces/${namespace}/${resource}`);

/** The namespace admits only restricted Pods, so the Deployment gets one only if it is. */
async function serverPodOf({ namespace }) {
  const list = () => cluster.list(`/api/v1/namespaces/${namespace}/pods`);
  await expect.poll(list).toHaveLength(1);
  return (await list())[0];
}

test('the chart lints, has the program’s version, and names a value that is wrong', async () => {
  expect(await cluster.helm('lint', '--strict', CHART)).toContain('0 chart(s) failed');
  expect(await cluster.helm('lint', '--strict', CHART, valuesFile(cluster, EVERYTHING))).toContain('0 chart(s) failed');
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(parse(readFileSync(`${CHART}/Chart.yaml`, 'utf8'))).toMatchObject({ version, appVersion: version });

  const render = (values) => cluster.helm('template', CHART, '--namespace=ours', valuesFile(cluster, values));
  await expect(render({ replicas: 2 })).rejects.toThrow(/'replicas' not allowed/);
  await expect(render({ publicUrl: 'https://example.com/tasks' })).rejects.toThrow(/publicUrl/);
  await expect(render({ workspaces: { volumeGigabytes: 0 } })).rejects.toThrow(/volumeGigabytes/);
  await expect(render({ ingress: { enabled: true } })).rejects.toThrow(/set publicUrl/);
  await expect(render({ workspaces: { namespace: 'ours' } })).rejects.toThrow(/release's own/);
});

test('by default it installs one server with a volume and a Service, and says how to become the owner', async () => {
  const { name, namespace } = release;
  expect((await release.deployment()).spec).toMatchObject({ replicas: 1, strategy: { type: 'Recreate' } });
  const pod = await serverPodOf(release);
  expect(pod.spec.containers[0].args).toEqual([
    'serve',
    '--host=0.0.0.0',
    '--port=8765',
    '--containers=kubernetes',
    `--runner-url=http://${name}.${namespace}.svc:8765`,
    `--kubernetes-namespace=${name}-workspaces`,
    '--volume-gigabytes=10',
  ]);
  const { claimName } = pod.spec.volumes[0].persistentVolumeClaim;
  const claim = await cluster.get(`/api/v1/namespaces/${namespace}/persistentvolumeclaims/${claimName}`);
  expect(claim.spec.resources.requests.storage).toBe('20Gi');
  const service = await cluster.get(`/api/v1/namespaces/${namespace}/services/${name}`);
  expect(pod.metadata.labels).toMatchObject(service.spec.selector);
  expect(await networking(namespace, 'ingresses')).toEqual([]);
  expect(release.notes).toContain(`kubectl --namespace ${namespace} logs deployment/${name}`);
  expect(release.notes).toContain(`port-forward service/${name} 8765`);
});

test('every option reaches the objects that it is for', async () => {
  const full = await Release.install(cluster, () => EVERYTHING);
  const { spec } = await serverPodOf(full);
  expect(spec).toMatchObject({ imagePullSecrets: [{ name: 'registry' }], nodeSelector: { pool: 'servers' } });
  expect(spec.volumes[0].persistentVolumeClaim.claimName).toBe('kept');
  const [server] = spec.containers;
  expect(server).toMatchObject({
    image: 'registry.example.com/taskproof:mine',
    envFrom: [{ secretRef: { name: 'agent-keys' } }],
  });
  expect(server.env.slice(-2)).toEqual([
    { name: 'DATABASE_URL', valueFrom: { secretKeyRef: { name: 'postgres', key: 'uri' } } },
    { name: 'TZ', value: 'Europe/Paris' },
  ]);
  expect(server.args.slice(-6)).toEqual([
    '--volume-gigabytes=4',
    '--storage-class=fast',
    '--public-url=https://tasks.example.com',
    '--preview-url=https://*.preview.example.com',
    '--idle-minutes',
    '5',
  ]);

  const hosts = ['tasks.example.com', '*.preview.example.com'];
  expect(await networking(full.namespace, 'ingresses')).toMatchObject([
    { spec: { tls: [{ secretName: 'certificate', hosts }], rules: hosts.map((host) => ({ host })) } },
  ]);
  expect(await cluster.list(full.inWorkspaces('resourcequotas'))).toMatchObject([
    { spec: { hard: { pods: '20', 'requests.memory': '64Gi' } } },
  ]);
  expect(await cluster.list(full.inWorkspaces('limitranges'))).toMatchObject([
    { spec: { limits: [{ default: { memory: '2Gi' }, defaultRequest: { memory: '512Mi' } }] } },
  ]);
  const [policy] = await networking(full.workspaceNamespace, 'networkpolicies');
  expect(policy.spec.egress.at(-1)).toEqual(EVERYTHING.workspaces.networkPolicy.extraEgress[0]);
});

test('the Role allows all that the engine does', async () => {
  const engine = openKubernetesEngine({
    serverId: 'server_1',
    env: { KUBECONFIG: cluster.writeKubeconfig({ token: await release.token() }) },
    kubernetesNamespace: release.workspaceNamespace,
    clock: systemClock,
  });
  const spec = { name: 'one', image: 'a', cpus: null, memoryMegabytes: null, command: ['a'], env: {}, volume: 'work' };
  try {
    const { ended } = await engine.start(spec, new AbortController().signal);
    expect([await engine.list(), await engine.listVolumes()]).toEqual([['one'], ['work']]);
    await expect.poll(() => engine.whyWaiting('one')).toMatchObject({ reason: 'quota_full' });

    const pod = await cluster.get(release.inWorkspaces('pods/one'));
    expect(pod.spec.containers[0].resources).toEqual({ requests: { cpu: '250m', memory: '512Mi' } });
    await reportContainer(cluster, pod, { terminated: { exitCode: 1 } });
    expect(await ended).toMatchObject({ reason: 'container_failed' });

    await engine.remove('one');
    await engine.removeVolume('work');
    await expect(cluster.get(podPath(pod))).rejects.toMatchObject({ status: 404 });
    await expect.poll(() => engine.listVolumes()).toEqual([]);
  } finally {
    engine.close();
  }
});

test('the Role allows nothing else, and nothing in another namespace', async () => {
  const token = await release.token();
  async function rightsIn(namespace) {
    const review = '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews';
    const { status } = await cluster.call('POST', review, { token, body: { spec: { namespace } } });
    // Every account may ask what it is, and what it may do.
    return status.resourceRules.filter(({ resources }) => !resources.every((name) => name.startsWith('selfsubject')));
  }
  expect(await rightsIn(release.workspaceNamespace)).toEqual([
    { apiGroups: [''], resources: ['pods'], verbs: ['create', 'get', 'list', 'watch', 'delete'] },
    { apiGroups: [''], resources: ['persistentvolumeclaims'], verbs: ['create', 'get', 'list', 'delete'] },
  ]);
  expect(await rightsIn(release.namespace)).toEqual([]);

  const refused = [
    ['GET', release.inWorkspaces('secrets')],
    ['POST', release.inWorkspaces('pods/one/exec')],
    ['GET', release.inWorkspaces('pods/one/exec')],
    ['GET', release.inWorkspaces('pods/one/log')],
    ['GET', `/api/v1/namespaces/${release.namespace}/secrets`],
    ['POST', `/api/v1/namespaces/${release.namespace}/pods`],
    ['GET', '/api/v1/namespaces/default/pods'],
    ['GET', '/api/v1/pods'],
  ];
  for (const [method, path] of refused)
    await expect(cluster.call(method, path, { token }), path).rejects.toMatchObject({ status: 403 });

  const unrestricted = { metadata: { name: 'plain' }, spec: { containers: [{ name: 'a', image: 'a' }] } };
  await expect(cluster.call('POST', release.inWorkspaces('pods'), { token, body: unrestricted })).rejects.toThrow(
    /violates PodSecurity "restricted/,
  );
});

test('the NetworkPolicy names the server, DNS and public addresses, and admits nothing', async () => {
  const [{ spec }] = await networking(release.workspaceNamespace, 'networkpolicies');
  expect(spec).toMatchObject({ podSelector: {}, policyTypes: ['Ingress', 'Egress'] });
  expect(spec.ingress).toBeUndefined();

  const [toServer, toDns, toPublic, ...others] = spec.egress;
  expect(others).toEqual([]);
  const pod = await serverPodOf(release);
  const namespace = await cluster.get(`/api/v1/namespaces/${release.namespace}`);
  expect(pod.metadata.labels).toMatchObject(toServer.to[0].podSelector.matchLabels);
  expect(namespace.metadata.labels).toMatchObject(toServer.to[0].namespaceSelector.matchLabels);
  expect(toServer.ports).toMatchObject([{ port: pod.spec.containers[0].ports[0].containerPort }]);
  expect(toDns.ports.map(({ port }) => port)).toEqual([53, 53]);

  const excepted = new BlockList();
  for (const [network, bits] of toPublic.to[0].ipBlock.except.map((cidr) => cidr.split('/')))
    excepted.addSubnet(network, Number(bits));
  const addresses = ['10.96.0.1', '172.20.0.1', '192.168.1.1', '100.100.0.1', '169.254.1.1', '203.0.113.1'];
  expect(addresses.filter((address) => !excepted.check(address))).toEqual(['203.0.113.1']);
});

test('workspaces can share the server’s namespace, with a warning', async () => {
  const shared = await Release.install(cluster, ({ namespace }) => ({
    workspaces: { namespace, createNamespace: false, defaultResources: null },
  }));
  expect(shared.notes).toContain('can read every Secret');
  expect(await cluster.list(shared.inWorkspaces('limitranges'))).toEqual([]);
  const [policy] = await networking(shared.namespace, 'networkpolicies');
  expect(policy.spec.podSelector).toEqual({ matchExpressions: [{ key: SERVER_LABEL, operator: 'Exists' }] });
});

test('an uninstall keeps the server’s volume and the workspaces’ namespace for the next install', async () => {
  const again = await Release.install(cluster);
  const paths = [
    `/api/v1/namespaces/${again.namespace}/persistentvolumeclaims/${again.name}`,
    `/api/v1/namespaces/${again.workspaceNamespace}`,
  ];
  const identities = async () =>
    (await Promise.all(paths.map((path) => cluster.get(path)))).map(({ metadata }) => [
      metadata.uid,
      metadata.deletionTimestamp,
    ]);
  const before = await identities();
  await again.helm('uninstall');
  await expect(again.deployment()).rejects.toMatchObject({ status: 404 });
  await again.helm('install', CHART);
  expect(await identities()).toEqual(before);
});
