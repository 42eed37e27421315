import { chmodSync, chownSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { waitFor } from './kubernetes.js';
import { addNode, confirmDeletion, podPath, reportContainer } from './node-object.js';
import { projectVolume } from './projected-volume.js';

const NAME = 'played';
const POLL_MS = 200;
const TERMINATION_MESSAGE_CHARACTERS = 2048;

const cores = (quantity) => Number.parseFloat(quantity) / (quantity.endsWith('m') ? 1000 : 1);
/** podman writes 512Mi as 512m. */
const bytes = (quantity) => quantity.replace(/i$/, '').toLowerCase();

/** A kubelet reads `$$` as `$`. No Pod here refers to a variable. */
const expand = (text) => text.replaceAll('$$', '$');

/**
 * Plays the cluster's one node, in place of a kubelet and a storage driver: it gives each claim a folder, runs each Pod
 * that the scheduler binds in podman, and writes the Pod's status. It pulls no image, and runs no probe.
 */
export class PlayedNode {
  /** What went wrong in the playing itself. */
  errors = [];
  /** Every Pod that it was given. */
  pods = new Map();
  stopping = new Set();
  work = [];
  isClosed = false;

  /** `networkOf` gives podman's flags for what a Pod reaches, in place of a network plugin, Services and DNS. */
  constructor(cluster, podman, scratch, networkOf) {
    this.cluster = cluster;
    this.podman = podman;
    this.networkOf = networkOf;
    this.storage = scratch.folder();
    scratch.cleanups.push(() => this.close());
  }

  async start() {
    await addNode(this.cluster, NAME);
    this.inBackground(this.follow());
  }

  /** It belongs to root and to the Pod's `fsGroup`, as the root of a real volume does. */
  folderOf(namespace, name, fsGroup = 1000) {
    const folder = join(this.storage, `${namespace}-${name}`);
    if (mkdirSync(folder, { recursive: true })) {
      chownSync(folder, 0, fsGroup);
      chmodSync(folder, 0o2775);
    }
    return folder;
  }

  /** As a crash would. */
  async killContainer(pod) {
    await this.podman.run(['kill', '--signal=KILL', pod.metadata.name]);
  }

  /** As a kubelet does when its node is short of memory: it stops the container, and only then says why. */
  async evictUnderPressure(pod) {
    const record = this.pods.get(pod.metadata.uid);
    record.eviction = { phase: 'Failed', reason: 'Evicted', message: 'The node was low on resource: memory.' };
    await this.stopContainer(pod);
  }

  async close() {
    this.isClosed = true;
    const hasEnded = Promise.all(this.work).then(() => true);
    do await this.podman.run(['rm', '--all', '--force', '--time=0'], { reject: false });
    while (!(await Promise.race([hasEnded, pause(POLL_MS, false)])));
  }

  inBackground(work) {
    this.work.push(work.catch((error) => this.isClosed || this.errors.push(error)));
  }

  async follow() {
    while (!this.isClosed) {
      await this.provideVolumes();
      for (const pod of await this.cluster.list(`/api/v1/pods?fieldSelector=spec.nodeName=${NAME}`)) this.admit(pod);
      await pause(POLL_MS);
    }
  }

  async provideVolumes() {
    const volumes = await this.cluster.list('/api/v1/persistentvolumes');
    for (const { metadata, spec } of await this.cluster.list('/api/v1/persistentvolumeclaims')) {
      const { namespace, name, uid } = metadata;
      if (volumes.some((volume) => volume.metadata.name === uid)) continue;
      await this.cluster.create('/api/v1/persistentvolumes', {
        metadata: { name: uid },
        spec: {
          claimRef: { namespace, name, uid },
          accessModes: spec.accessModes,
          capacity: spec.resources.requests,
          hostPath: { path: this.folderOf(namespace, name) },
        },
      });
    }
    for (const { spec } of volumes.filter(({ status }) => status.phase === 'Released'))
      rmSync(spec.hostPath.path, { recursive: true, force: true });
  }

  admit(pod) {
    const { uid, deletionTimestamp } = pod.metadata;
    if (!this.pods.has(uid)) {
      const run = deletionTimestamp ? Promise.resolve() : this.run(pod);
      this.pods.set(uid, { pod, run });
      this.inBackground(run);
    }
    if (deletionTimestamp && !this.stopping.has(uid)) {
      this.stopping.add(uid);
      this.inBackground(this.stop(pod));
    }
  }

  /** A Pod may be deleted at any moment, and one that has finished goes without the node's word. */
  async unlessGone(call) {
    await call.catch((error) => {
      if (error.status !== 404) throw error;
    });
  }

  async run(pod) {
    const report = (state) => this.unlessGone(reportContainer(this.cluster, pod, state));
    const { name, uid } = pod.metadata;
    const [{ image }] = pod.spec.containers;
    if ((await this.podman.run(['image', 'exists', image], { reject: false })).failed)
      return report({ waiting: { reason: 'ErrImagePull', message: `${image}: not found` } });

    // The CA is published a moment after its namespace is made.
    for (const volume of pod.spec.volumes.filter(({ projected }) => projected))
      await waitFor(() => projectVolume(this.cluster, pod, volume.projected, this.folderOfVolume(pod, volume)));

    do {
      await this.podman.run(['create', `--name=${name}`, ...this.argumentsOf(pod)]);
      await report({ running: {} });
      const { exitCode, all } = await this.podman.run(['start', '--attach', name], { reject: false, all: true });
      const { OOMKilled } = (await this.podman.inspect(name)).State;
      await this.podman.run(['rm', name]);
      const { eviction: status } = this.pods.get(uid);
      if (status) return this.cluster.patch(`${podPath(pod)}/status`, { status });
      const message = exitCode === 0 ? undefined : all.slice(-TERMINATION_MESSAGE_CHARACTERS);
      const terminated = { exitCode, message, reason: OOMKilled ? 'OOMKilled' : undefined };
      if (pod.spec.restartPolicy === 'Never') return report({ terminated });
    } while (!this.isClosed && !this.stopping.has(uid));
  }

  async stop(pod) {
    await this.stopContainer(pod);
    await this.unlessGone(confirmDeletion(this.cluster, pod));
  }

  async stopContainer(pod) {
    const { name, uid } = pod.metadata;
    const hasEnded = this.pods.get(uid).run.then(() => true);
    const seconds = pod.spec.terminationGracePeriodSeconds;
    // Its container may not have been started yet.
    do await this.podman.run(['stop', `--time=${seconds}`, name], { reject: false });
    while (!(await Promise.race([hasEnded, pause(POLL_MS, false)])));
  }

  argumentsOf(pod) {
    const { runAsUser, runAsGroup } = pod.spec.securityContext;
    const [{ image, command, args = [], env, resources, securityContext, volumeMounts }] = pod.spec.containers;
    const { cpu, memory } = resources.limits ?? {};
    return [
      '--pull=never',
      '--no-healthcheck',
      `--user=${runAsUser}:${runAsGroup}`,
      `--cap-drop=${securityContext.capabilities.drop}`,
      securityContext.allowPrivilegeEscalation === false && '--security-opt=no-new-privileges',
      ...(securityContext.readOnlyRootFilesystem ? ['--read-only', '--read-only-tmpfs=false'] : []),
      cpu && `--cpus=${cores(cpu)}`,
      memory && `--memory=${bytes(memory)}`,
      ...this.networkOf(pod),
      ...volumeMounts.map((mount) => this.mountFlag(pod, mount)),
      ...env.map(({ name, value }) => `--env=${name}=${expand(value)}`),
      command && `--entrypoint=${JSON.stringify(command.map(expand))}`,
      image,
      ...args.map(expand),
    ].filter(Boolean);
  }

  mountFlag(pod, { name, mountPath, readOnly }) {
    const volume = pod.spec.volumes.find((candidate) => candidate.name === name);
    return `--volume=${this.folderOfVolume(pod, volume)}:${mountPath}:${readOnly ? 'ro' : 'rw'}`;
  }

  folderOfVolume({ metadata, spec }, { name, persistentVolumeClaim }) {
    const key = persistentVolumeClaim?.claimName ?? `${metadata.uid}-${name}`;
    return this.folderOf(metadata.namespace, key, spec.securityContext.fsGroup);
  }
}
