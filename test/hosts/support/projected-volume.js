import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The token is bound to the Pod, and so is worth nothing once that is gone. */
async function tokenFile(cluster, { metadata: { namespace, name, uid }, spec }, { path, expirationSeconds }) {
  const request = { spec: { expirationSeconds, boundObjectRef: { apiVersion: 'v1', kind: 'Pod', name, uid } } };
  const account = `/api/v1/namespaces/${namespace}/serviceaccounts/${spec.serviceAccountName}`;
  return [path, (await cluster.create(`${account}/token`, request)).status.token];
}

async function filesOf(cluster, pod, { serviceAccountToken, configMap, downwardAPI }) {
  if (serviceAccountToken) return [await tokenFile(cluster, pod, serviceAccountToken)];
  if (downwardAPI)
    return downwardAPI.items.map(({ path, fieldRef }) => [
      path,
      pod.metadata[fieldRef.fieldPath.replace('metadata.', '')],
    ]);
  const { data } = await cluster.get(`/api/v1/namespaces/${pod.metadata.namespace}/configmaps/${configMap.name}`);
  return configMap.items.map(({ key, path }) => [path, data[key]]);
}

/** Fills the volume that the API server adds to a Pod for its service account: a token, the CA and the namespace. */
export async function projectVolume(cluster, pod, { sources, defaultMode }, folder) {
  for (const source of sources)
    for (const [path, content] of await filesOf(cluster, pod, source)) {
      writeFileSync(join(folder, path), content);
      chmodSync(join(folder, path), defaultMode);
    }
}
