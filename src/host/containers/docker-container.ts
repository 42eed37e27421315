import type { ContainerCreateOptions } from 'dockerode';
import { maskText } from '@/common/mask-secrets';
import { CONTAINER_VOLUME, RUNNER_TOKEN_VARIABLE } from '@/domain/runner';
import { type ContainerSpec, type EngineOptions, SERVER_LABEL } from './engine';

/** Processes and threads. It stops a fork bomb, and leaves room for a browser's tests. */
export const PROCESS_LIMIT = 4096;

/** What Docker is asked to create. */
export function containerOptions(spec: ContainerSpec, options: EngineOptions): ContainerCreateOptions {
  const memory = spec.memoryMegabytes === null ? undefined : spec.memoryMegabytes * 2 ** 20;
  return {
    Image: spec.image,
    Entrypoint: spec.command.slice(0, 1),
    Cmd: spec.command.slice(1),
    Env: Object.entries(spec.env).map(([name, value]) => `${name}=${value}`),
    Labels: { [SERVER_LABEL]: options.serverId },
    // The owner of the volume, also if an image that was built on ours ends as root.
    User: '1000:1000',
    // The image's check is the server's.
    Healthcheck: { Test: ['NONE'] },
    // A forced removal kills at once on Docker, and only after this many seconds on Podman.
    StopTimeout: 0,
    HostConfig: {
      Mounts: spec.volume ? [{ Type: 'volume', Source: spec.volume, Target: CONTAINER_VOLUME }] : [],
      NetworkMode: options.containerNetwork,
      NanoCpus: spec.cpus === null ? undefined : Math.round(spec.cpus * 1e9),
      Memory: memory,
      // Memory and swap together, so no swap.
      MemorySwap: memory,
      PidsLimit: PROCESS_LIMIT,
      CapDrop: ['ALL'],
      SecurityOpt: ['no-new-privileges'],
    },
  };
}

/** For whatever Docker or the container says, before it goes into an error. */
export function withoutToken(text: string, { env }: ContainerSpec) {
  return maskText(text, [{ name: RUNNER_TOKEN_VARIABLE, value: env[RUNNER_TOKEN_VARIABLE] ?? '', isSecret: true }]);
}
