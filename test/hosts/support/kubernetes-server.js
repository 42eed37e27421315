import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { apiClient, bearer } from '../../support/clients.js';
import { freePort } from '../../support/free-port.js';
import { taskproofImage } from './image.js';
import { Cluster, waitFor } from './kubernetes.js';
import { Release } from './kubernetes-chart.js';
import { ApiProxy } from './kubernetes-proxy.js';
import { PlayedNode } from './node.js';
import { Podman } from './podman.js';

const DATA = '/data';

const giveToPodUser = (path) => execFileSync('chown', ['--recursive', '1000:1000', path]);

/**
 * The chart, installed, with its server running in the Pod that its Deployment made. It finds the API as any Pod
 * does, and `proxy` stands in for the `kubernetes` Service.
 */
export class ServerInCluster {
  static async start(scratch) {
    const server = Object.assign(new ServerInCluster(), { scratch, image: await taskproofImage() });
    server.cluster = await Cluster.start();
    scratch.cleanups.push(() => server.cluster.stop());
    server.proxy = await ApiProxy.start(server.cluster);
    scratch.cleanups.push(() => server.proxy.close());
    server.podman = await Podman.start(scratch);
    await server.install();
    await server.connect();
    return server;
  }

  async install() {
    const { cluster, podman } = this;
    const [repository, tag] = this.image.split(':');
    const port = await freePort();
    this.url = `http://${podman.hostAddress}:${port}`;
    this.release = await Release.install(cluster, () => ({
      image: { repository, tag },
      service: { port },
      // It has this machine's network, to reach the API on loopback, and so must not listen on all addresses.
      extraArgs: [`--host=${podman.hostAddress}`],
    }));
    const { name, namespace } = this.release;
    const api = new URL(this.proxy.url);
    const networkOf = ({ metadata }) =>
      metadata.namespace === namespace
        ? [
            '--network=host',
            `--env=KUBERNETES_SERVICE_HOST=${api.hostname}`,
            `--env=KUBERNETES_SERVICE_PORT=${api.port}`,
          ]
        : [`--network=${podman.network}`, `--add-host=${name}.${namespace}.svc:${podman.hostAddress}`];

    this.node = new PlayedNode(cluster, podman, this.scratch, networkOf);
    this.volume = this.node.folderOf(namespace, name);
    await this.node.start();
  }

  async pod() {
    return (await this.cluster.list(`/api/v1/namespaces/${this.release.namespace}/pods`))[0];
  }

  /** Waits for a newly started server, which has a new local token, and for its readiness probe. */
  async connect() {
    this.token = await waitFor(async () => {
      if (this.node.errors.length > 0) throw this.node.errors[0];
      const { token } = JSON.parse(readFileSync(join(this.volume, 'taskproof/local-api.json'), 'utf8'));
      if (token === this.token) throw new Error('The server has not started again.');
      const probe = await fetch(this.url + (await this.pod()).spec.containers[0].readinessProbe.httpGet.path);
      if (!probe.ok) throw new Error(`The readiness probe got ${probe.status}.`);
      return token;
    });
    this.api = apiClient(this.url, bearer(this.token));
  }

  async metrics() {
    return (await fetch(`${this.url}/metrics`, { headers: bearer(this.token) })).text();
  }

  /** What `kubectl logs` would show. */
  async log() {
    return (await this.podman.run(['logs', (await this.pod()).metadata.name], { all: true })).all;
  }

  /** Makes a repository on the server's volume, and returns its path in the server's Pod. */
  repository(files) {
    const made = this.scratch.repository(files);
    cpSync(made, join(this.volume, basename(made)), { recursive: true });
    giveToPodUser(join(this.volume, basename(made)));
    return join(DATA, basename(made));
  }

  workspacePods = () => this.cluster.list(this.release.inWorkspaces('pods'));
  workspaceClaims = () => this.cluster.list(this.release.inWorkspaces('persistentvolumeclaims'));
}
