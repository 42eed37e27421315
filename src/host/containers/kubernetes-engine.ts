import type { V1ObjectMeta, V1Pod } from '@kubernetes/client-node';
import { within } from '@/common/clock';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { type ContainerEngine, type ContainerSpec, type EngineOptions, SERVER_LABEL } from './engine';
import { KubernetesApi } from './kubernetes-api';
import { loadKubernetesConfig } from './kubernetes-config';
import { claimManifest, podManifest } from './pod-manifest';
import { deletedByOthers, whyPodEnded, whyPodWaits } from './pod-status';
import { PodWatch } from './pod-watch';

const PODS = 'pods';
const CLAIMS = 'persistentvolumeclaims';
const REMOVAL_MS = 45_000;

interface Resource {
  metadata?: V1ObjectMeta;
}

/** A Pod for each container, and a PersistentVolumeClaim for each volume. */
class KubernetesEngine implements ContainerEngine {
  readonly kind = 'kubernetes';
  private readonly api: KubernetesApi;
  private readonly labelSelector: string;
  private readonly watch: PodWatch;
  /** The Pods that this engine is deleting, whose end is no eviction. */
  private readonly removing = new Set<string>();

  constructor(private readonly options: EngineOptions) {
    this.api = new KubernetesApi(loadKubernetesConfig(options.env), options.clock, options.kubernetesNamespace);
    this.labelSelector = `${SERVER_LABEL}=${options.serverId}`;
    this.watch = new PodWatch(this.api, this.labelSelector, options.clock);
  }

  /** The signal cuts no request short: the Pod could then appear after the caller has tried to remove it. */
  async start(spec: ContainerSpec, signal: AbortSignal) {
    signal.throwIfAborted();
    if (spec.volume !== null) await this.ensureClaim(spec.volume);
    signal.throwIfAborted();
    await this.api.create(PODS, podManifest(spec, this.options));
    return { ended: this.endOf(spec.name) };
  }

  async whyWaiting(name: string) {
    const pod = await this.readOwn<V1Pod>(PODS, name);
    return pod && whyPodWaits(pod);
  }

  list() {
    return this.listOwn(PODS);
  }

  listVolumes() {
    return this.listOwn(CLAIMS);
  }

  async remove(name: string) {
    const pod = await this.readOwn(PODS, name);
    if (!pod) return;
    this.removing.add(name);
    try {
      await this.api.delete(`${PODS}/${name}`, pod.metadata?.uid);
      await this.waitUntilGone(name);
    } finally {
      this.removing.delete(name);
    }
  }

  /** Kubernetes keeps the claim for as long as a Pod uses it. */
  async removeVolume(name: string) {
    const claim = await this.readOwn(CLAIMS, name);
    if (claim) await this.api.delete(`${CLAIMS}/${name}`, claim.metadata?.uid);
  }

  close() {
    this.watch.close();
  }

  /** It is read first, since a full quota refuses even a claim that exists. */
  private async ensureClaim(name: string) {
    const claim = await this.readOwn(CLAIMS, name);
    if (!claim) await this.api.create(CLAIMS, claimManifest(name, this.options));
    else if (claim.metadata?.deletionTimestamp)
      throw new RunnerUnavailable('container_failed', `Its PersistentVolumeClaim ${name} is being deleted.`);
  }

  private endOf(name: string) {
    return new Promise<RunnerUnavailable>((resolve) => {
      const unfollow = this.watch.follow(name, (pod) => {
        const ending = pod ? whyPodEnded(pod) : deletedByOthers();
        if (!ending) return;
        unfollow();
        resolve(this.removing.has(name) ? new RunnerUnavailable('container_failed', 'It was removed.') : ending);
      });
    });
  }

  /** A Pod goes once its node has confirmed that it stopped. It is never forced, for it might then still write. */
  private async waitUntilGone(name: string) {
    let unfollow = () => {};
    const gone = new Promise<void>((resolve) => {
      unfollow = this.watch.follow(name, (pod) => {
        if (!pod) resolve();
      });
    });
    await within(this.options.clock, REMOVAL_MS, gone, () => {
      const detail = `The Pod ${name} is still there ${REMOVAL_MS / 1000} seconds after it was deleted.`;
      throw new RunnerUnavailable('engine_away', `${detail} Its node may be down.`);
    }).finally(unfollow);
  }

  private async readOwn<Found extends Resource>(kind: string, name: string) {
    const found = await this.api.read<Found>(`${kind}/${name}`);
    return found?.metadata?.labels?.[SERVER_LABEL] === this.options.serverId ? found : null;
  }

  private async listOwn(kind: string) {
    const { items } = await this.api.list<Resource>(kind, this.labelSelector);
    return items.flatMap(({ metadata }) => metadata?.name ?? []);
  }
}

/** Fails at once if no cluster is configured. Whether the cluster answers shows at the first call. */
export const openKubernetesEngine = (options: EngineOptions): ContainerEngine => new KubernetesEngine(options);
