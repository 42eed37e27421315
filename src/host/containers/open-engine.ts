import { messageOf } from '@/domain/error';
import type { ContainerEngineKind } from '@/domain/runner';
import { RunnerUnavailable } from '@/domain/runner-failure';
import type { ContainerEngine, EngineOptions } from './engine';

/** Each engine's library is large, so it is loaded only by a server that uses it. */
export async function openEngine(kind: ContainerEngineKind, options: EngineOptions): Promise<ContainerEngine> {
  try {
    if (kind === 'docker') return (await import('./docker-engine')).openDockerEngine(options);
    return (await import('./kubernetes-engine')).openKubernetesEngine(options);
  } catch (error) {
    throw error instanceof RunnerUnavailable ? error : new RunnerUnavailable('engine_away', messageOf(error));
  }
}
