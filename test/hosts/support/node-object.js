/** A Node that the real scheduler binds Pods to. No kubelet is behind it. */
export async function addNode(cluster, name, { cpu = '8', memory = '16Gi' } = {}) {
  const room = { cpu, memory, pods: '110' };
  await cluster.create('/api/v1/nodes', {
    metadata: { name },
    status: { capacity: room, allocatable: room, conditions: [{ type: 'Ready', status: 'True' }] },
  });
  // A new node is tainted as not ready, until a controller that does not run here has heard from its kubelet.
  await cluster.patch(`/api/v1/nodes/${name}`, { spec: { taints: null } });
}

export const podPath = ({ metadata }) => `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;

/** What a kubelet writes when the Pod's only container is in `state`. */
export function reportContainer(cluster, pod, state) {
  const [{ name, image }] = pod.spec.containers;
  const finished = state.terminated && (state.terminated.exitCode === 0 ? 'Succeeded' : 'Failed');
  const phase = finished ?? (state.running ? 'Running' : 'Pending');
  const containerStatuses = [{ name, image, imageID: '', ready: phase === 'Running', restartCount: 0, state }];
  return cluster.patch(`${podPath(pod)}/status`, { status: { phase, containerStatuses } });
}

/** What a kubelet does once a deleted Pod's container has stopped. */
export const confirmDeletion = (cluster, pod) => cluster.delete(podPath(pod), { gracePeriodSeconds: 0 });
