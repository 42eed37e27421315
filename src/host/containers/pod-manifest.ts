import type { V1PersistentVolumeClaim, V1Pod } from '@kubernetes/client-node';
import { CONTAINER_VOLUME } from '@/domain/runner';
import { type ContainerSpec, type EngineOptions, SERVER_LABEL } from './engine';

/** The user of our image. It is a number because the kubelet cannot tell that a name is not root's. */
const USER_ID = 1000;
const GRACE_SECONDS = 5;
const DEFAULT_VOLUME_GIGABYTES = 10;

/** Kubernetes expands `$(NAME)` in commands and variables, and reads `$$` as `$`. */
const literal = (text: string) => text.replaceAll('$', () => '$$');

/** The scheduler reserves all that the container may use. What is left out gets the namespace's default, if any. */
function resourcesOf({ cpus, memoryMegabytes }: ContainerSpec) {
  const limits: Record<string, string> = {};
  if (cpus !== null) limits.cpu = `${Math.round(cpus * 1000)}m`;
  if (memoryMegabytes !== null) limits.memory = `${memoryMegabytes}Mi`;
  return { requests: limits, limits };
}

/** It meets the "restricted" Pod Security Standard, and holds no credentials for the cluster. */
export const podManifest = (spec: ContainerSpec, { serverId }: EngineOptions): V1Pod => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: spec.name, labels: { [SERVER_LABEL]: serverId } },
  spec: {
    restartPolicy: 'Never',
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: GRACE_SECONDS,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: USER_ID,
      runAsGroup: USER_ID,
      fsGroup: USER_ID,
      // Otherwise every start would change the mode of every file in the volume.
      fsGroupChangePolicy: 'OnRootMismatch',
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [
      {
        name: 'runner',
        image: spec.image,
        command: spec.command.map(literal),
        env: Object.entries(spec.env).map(([name, value]) => ({ name, value: literal(value) })),
        resources: resourcesOf(spec),
        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
        terminationMessagePolicy: 'FallbackToLogsOnError',
        volumeMounts: [{ name: 'work', mountPath: CONTAINER_VOLUME }],
      },
    ],
    volumes: [
      spec.volume === null
        ? { name: 'work', emptyDir: {} }
        : { name: 'work', persistentVolumeClaim: { claimName: spec.volume } },
    ],
  },
});

export const claimManifest = (name: string, options: EngineOptions): V1PersistentVolumeClaim => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name, labels: { [SERVER_LABEL]: options.serverId } },
  spec: {
    accessModes: ['ReadWriteOnce'],
    storageClassName: options.storageClass,
    resources: { requests: { storage: `${options.volumeGigabytes ?? DEFAULT_VOLUME_GIGABYTES}Gi` } },
  },
});
