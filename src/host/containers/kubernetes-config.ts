import { delimiter } from 'node:path';
// The package's main file would bring every API's generated client into the bundle, at ten times the size.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Environment } from '@/common/environment';
import { messageOf } from '@/domain/error';
import { RunnerUnavailable } from '@/domain/runner-failure';

function readConfig(file: string) {
  const config = new KubeConfig();
  try {
    config.loadFromFile(file);
  } catch (error) {
    // A YAML error goes on to quote the file, which holds credentials.
    const [cause] = messageOf(error).split('\n');
    throw new RunnerUnavailable('engine_away', `The kubeconfig ${file} cannot be read: ${cause}`);
  }
  return config;
}

/** As in kubectl, the first file to name something wins, and so does the first current context. */
function mergeConfigs(configs: KubeConfig[]) {
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: configs.flatMap(({ clusters }) => clusters),
    users: configs.flatMap(({ users }) => users),
    contexts: configs.flatMap(({ contexts }) => contexts),
    currentContext: configs.find(({ currentContext }) => currentContext)?.currentContext,
  });
  return merged;
}

/** The cluster of `KUBECONFIG`, else the one that this process runs in. No address is ever guessed. */
export function loadKubernetesConfig(env: Environment) {
  if (env.KUBECONFIG) return mergeConfigs(env.KUBECONFIG.split(delimiter).filter(Boolean).map(readConfig));
  if (!env.KUBERNETES_SERVICE_HOST)
    throw new RunnerUnavailable('engine_away', 'Set KUBECONFIG, or run the server in a Pod of the cluster.');
  const config = new KubeConfig();
  config.loadFromCluster();
  return config;
}
