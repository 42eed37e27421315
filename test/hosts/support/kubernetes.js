import { spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { vi } from 'vitest';
import { freePort } from '../../support/free-port.js';
import { Scratch } from '../../support/scratch.js';
import { installKubernetesPrograms, programPath } from './kubernetes-programs.js';

/** Not the node controllers, which would evict every Pod from a node that has no kubelet. */
const CONTROLLERS = [
  'deployment-controller',
  'garbage-collector-controller',
  'namespace-controller',
  'persistentvolume-binder-controller',
  'persistentvolumeclaim-protection-controller',
  'replicaset-controller',
  'resourcequota-controller',
  'root-ca-certificate-publisher-controller',
  'serviceaccount-controller',
];

export const waitFor = (check) => vi.waitFor(check, { timeout: 120_000, interval: 200 });

export const uniqueName = (prefix) => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A real control plane on loopback, with RBAC: etcd, the API server, the controller manager and the scheduler. */
export class Cluster {
  scratch = new Scratch();
  adminToken = randomUUID();
  programs = new Map();

  static async start() {
    installKubernetesPrograms();
    const cluster = new Cluster();
    try {
      await cluster.startControlPlane();
    } catch (error) {
      await cluster.stop();
      throw error;
    }
    return cluster;
  }

  file(name) {
    return join(this.scratch.root, name);
  }

  async startControlPlane() {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    writeFileSync(this.file('accounts.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
    writeFileSync(this.file('tokens.csv'), `${this.adminToken},admin,admin,system:masters\n`);

    this.etcdUrl = `http://127.0.0.1:${await freePort()}`;
    this.run('etcd', [
      `--data-dir=${this.file('etcd')}`,
      `--listen-client-urls=${this.etcdUrl}`,
      `--advertise-client-urls=${this.etcdUrl}`,
      '--listen-peer-urls=http://127.0.0.1:0',
    ]);
    this.port = await freePort();
    this.url = `https://127.0.0.1:${this.port}`;
    await this.startApiServer();

    this.adminConfig = this.writeKubeconfig({ token: this.adminToken });
    const shared = [`--kubeconfig=${this.adminConfig}`, '--leader-elect=false', '--secure-port=0'];
    this.run('kube-controller-manager', [
      ...shared,
      `--controllers=${CONTROLLERS}`,
      `--root-ca-file=${this.file('apiserver.crt')}`,
      '--pvclaimbinder-sync-period=1s',
    ]);
    this.run('kube-scheduler', shared);
    await this.waitForNamespace('default');
  }

  async startApiServer() {
    this.run('kube-apiserver', [
      `--etcd-servers=${this.etcdUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      `--secure-port=${this.port}`,
      `--cert-dir=${this.scratch.root}`,
      '--endpoint-reconciler-type=none',
      '--service-cluster-ip-range=10.96.0.0/16',
      '--authorization-mode=RBAC',
      `--token-auth-file=${this.file('tokens.csv')}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      `--service-account-key-file=${this.file('accounts.key')}`,
      `--service-account-signing-key-file=${this.file('accounts.key')}`,
    ]);
    await waitFor(() => this.get('/readyz')).catch((error) => {
      const log = readFileSync(this.file('kube-apiserver.log'), 'utf8').slice(-2000);
      throw new Error(`The API server did not start (${error.message}):\n${log}`);
    });
  }

  killApiServer() {
    return this.kill('kube-apiserver');
  }

  run(name, args) {
    const log = openSync(this.file(`${name}.log`), 'a');
    // With setpriv, it dies with a test run that is killed.
    const child = spawn('setpriv', ['--pdeathsig=KILL', programPath(name), ...args], {
      env: { PATH: process.env.PATH },
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    this.programs.set(name, { child, exited: once(child, 'exit') });
  }

  async kill(name) {
    const { child, exited } = this.programs.get(name);
    child.kill('SIGKILL');
    await exited;
  }

  async stop() {
    await Promise.all([...this.programs.keys()].map((name) => this.kill(name)));
    await this.scratch.remove();
  }

  /** The API server's own, which it made for 127.0.0.1. */
  get certificate() {
    return { cert: readFileSync(this.file('apiserver.crt')), key: readFileSync(this.file('apiserver.key')) };
  }

  /** Returns the file's path. */
  writeKubeconfig({ token, url = this.url, namespace }) {
    const path = this.file(uniqueName('kubeconfig'));
    const authority = this.certificate.cert.toString('base64');
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority-data': authority } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
      'current-context': 'test',
    };
    writeFileSync(path, JSON.stringify(config), { mode: 0o600 });
    return path;
  }

  /** As the administrator, unless a token is given. A refusal is thrown, with its `status`. */
  async call(method, path, { body, token = this.adminToken } = {}) {
    const content = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
      'content-length': Buffer.byteLength(content),
    };
    const sent = request(this.url + path, { method, headers, ca: this.certificate.cert }).end(content);
    const [response] = await once(sent, 'response');
    const answer = await text(response);
    const result = response.headers['content-type'] === 'application/json' ? JSON.parse(answer) : answer;
    if (response.statusCode < 300) return result;
    throw Object.assign(new Error(result.message ?? answer), { status: response.statusCode });
  }

  get(path) {
    return this.call('GET', path);
  }

  async list(path) {
    return (await this.get(path)).items;
  }

  create(path, body) {
    return this.call('POST', path, { body });
  }

  patch(path, body) {
    return this.call('PATCH', path, { body });
  }

  delete(path, body) {
    return this.call('DELETE', path, { body });
  }

  /** One that admits only Pods that meet the "restricted" level. */
  async createNamespace(name = uniqueName('test')) {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await this.create('/api/v1/namespaces', { metadata: { name, labels } });
    await this.waitForNamespace(name);
    return name;
  }

  /** No Pod is admitted before the namespace has its default account. */
  waitForNamespace(name) {
    return waitFor(() => this.get(`/api/v1/namespaces/${name}/serviceaccounts/default`));
  }

  async tokenOf(namespace, account) {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${account}/token`;
    return (await this.create(path, { spec: { expirationSeconds: 7200 } })).status.token;
  }

  /** Resolves, with the quota's path, once it is in force. */
  async addQuota(namespace, hard) {
    const quotas = `/api/v1/namespaces/${namespace}/resourcequotas`;
    const { metadata } = await this.create(quotas, { metadata: { name: uniqueName('quota') }, spec: { hard } });
    await waitFor(async () => {
      if (!(await this.get(`${quotas}/${metadata.name}`)).status.used) throw new Error('The quota is not counted yet.');
    });
    return `${quotas}/${metadata.name}`;
  }

  /** Through the Eviction API, as `kubectl drain` does. */
  evict(namespace, name) {
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } };
    return this.create(`/api/v1/namespaces/${namespace}/pods/${name}/eviction`, eviction);
  }

  /** Returns what it printed. */
  async helm(...args) {
    const env = { PATH: process.env.PATH, HOME: this.scratch.folder('home'), KUBECONFIG: this.adminConfig };
    return (await execa(programPath('helm'), args, { env, extendEnv: false, timeout: 120_000 })).stdout;
  }
}
