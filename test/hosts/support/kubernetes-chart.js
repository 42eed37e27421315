import { writeFileSync } from 'node:fs';
import { uniqueName } from './kubernetes.js';

export const CHART = 'deploy/helm/taskproof';

export function valuesFile(cluster, values) {
  const path = cluster.file(uniqueName('values'));
  writeFileSync(path, JSON.stringify(values));
  return `--values=${path}`;
}

/** One `helm install` of our chart, in a namespace of its own. */
export class Release {
  name = uniqueName('taskproof');

  /** `valuesFor` is given the release, with its name and namespace. */
  static async install(cluster, valuesFor = () => ({})) {
    const release = Object.assign(new Release(), { cluster, namespace: await cluster.createNamespace() });
    const values = valuesFor(release);
    release.notes = await release.helm('install', CHART, valuesFile(cluster, values));
    release.workspaceNamespace = values.workspaces?.namespace ?? `${release.name}-workspaces`;
    await cluster.waitForNamespace(release.workspaceNamespace);
    return release;
  }

  helm(command, ...args) {
    return this.cluster.helm(command, this.name, ...args, `--namespace=${this.namespace}`);
  }

  deployment() {
    return this.cluster.get(`/apis/apps/v1/namespaces/${this.namespace}/deployments/${this.name}`);
  }

  /** Of the account that the server's Pod runs as. */
  async token() {
    return this.cluster.tokenOf(this.namespace, (await this.deployment()).spec.template.spec.serviceAccountName);
  }

  inWorkspaces(resource) {
    return `/api/v1/namespaces/${this.workspaceNamespace}/${resource}`;
  }
}
