import type { Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import type { ContainerEngineKind, ContainerSettings } from '@/domain/runner';
import type { RunnerUnavailable } from '@/domain/runner-failure';

/** On every container, Pod and volume that a server makes, with that server's id as its value. */
export const SERVER_LABEL = 'taskproof.dev/server';

export interface ContainerSpec extends ContainerSettings {
  /** Lower-case letters, digits and hyphens, at most 63. No two containers get the same. */
  name: string;
  /** It replaces the image's own entry point. */
  command: string[];
  env: Record<string, string>;
  /** Named as `name` is. It is made if need be, and mounted at `CONTAINER_VOLUME`. Null: that folder goes with the container. */
  volume: string | null;
}

export interface StartedContainer {
  /** Resolves, with the reason, once it has stopped, was evicted or removed, or can be seen never to start. */
  ended: Promise<RunnerUnavailable>;
}

/**
 * Docker or Kubernetes, which places and runs the containers. Each call makes one attempt, in bounded time, and fails
 * with a `RunnerUnavailable`. It sees and removes only what carries this server's label.
 */
export interface ContainerEngine {
  readonly kind: ContainerEngineKind;
  /** Resolves once the engine has taken the container on, which may be before it runs. */
  start(spec: ContainerSpec, signal: AbortSignal): Promise<StartedContainer>;
  /** Why a container that was taken on does not run yet, if the engine says. */
  whyWaiting(name: string): Promise<RunnerUnavailable | null>;
  list(): Promise<string[]>;
  /** Resolves once nothing of it runs. These two succeed if it is gone already. */
  remove(name: string): Promise<void>;
  removeVolume(name: string): Promise<void>;
  listVolumes(): Promise<string[]>;
  close(): void;
}

export interface EngineOptions {
  serverId: string;
  /** Holds `DOCKER_HOST`, or `KUBECONFIG` or what a Pod is given. */
  env: Environment;
  clock: Clock;
  /** Docker's network for the containers. Left out, its default. */
  containerNetwork?: string;
  /** For the Pods. Left out, the server's own, or that of the kubeconfig's context. */
  kubernetesNamespace?: string;
  storageClass?: string;
  volumeGigabytes?: number;
}
