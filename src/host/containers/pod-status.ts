import { stripVTControlCharacters } from 'node:util';
import type { V1Pod } from '@kubernetes/client-node';
import { type RunnerFailure, RunnerUnavailable } from '@/domain/runner-failure';
import { storableText } from '@/domain/storable';

const IMAGE_REASONS = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
/** What the kubelet gives a Pod that it ends to relieve its node, or because the node shuts down. */
const EVICTION_REASONS = ['Evicted', 'Preempting', 'Terminated', 'NodeShutdown', 'NodeLost'];
const STARTING_REASONS = ['ContainerCreating', 'PodInitializing'];

function failure(kind: RunnerFailure, { reason, message }: { reason?: string; message?: string }) {
  const detail = [reason, message?.trim()].filter(Boolean).join(': ');
  return new RunnerUnavailable(kind, storableText(stripVTControlCharacters(detail)));
}

const conditionOf = (pod: V1Pod, type: string) => pod.status?.conditions?.find((found) => found.type === type);

/** An admission webhook may have added containers of its own. */
const stateOf = (pod: V1Pod) => pod.status?.containerStatuses?.find(({ name }) => name === 'runner')?.state ?? {};

export const deletedByOthers = () => failure('container_evicted', { message: 'Its Pod was deleted.' });

/** Null while the Pod runs, or may yet. */
export function whyPodEnded(pod: V1Pod): RunnerUnavailable | null {
  const { status = {} } = pod;
  const { waiting, terminated } = stateOf(pod);
  const disruption = conditionOf(pod, 'DisruptionTarget');
  const isDeleted = Boolean(pod.metadata?.deletionTimestamp);
  const hasFinished = status.phase === 'Failed' || status.phase === 'Succeeded';

  // The condition alone announces a disruption, which may still be called off.
  if (disruption?.status === 'True' && (isDeleted || hasFinished || terminated))
    return failure('container_evicted', disruption);
  if (hasFinished && EVICTION_REASONS.includes(status.reason ?? '')) return failure('container_evicted', status);
  if (terminated?.reason === 'OOMKilled') return failure('container_evicted', terminated);
  if (isDeleted) return deletedByOthers();
  if (terminated)
    return failure('container_failed', { reason: `Exit code ${terminated.exitCode}`, message: terminated.message });
  // A kubelet turns away a Pod that does not fit with a reason such as OutOfcpu.
  if (hasFinished) return failure(status.reason?.startsWith('OutOf') ? 'quota_full' : 'container_failed', status);
  if (waiting && IMAGE_REASONS.includes(waiting.reason ?? '')) return failure('image_missing', waiting);
  if (waiting?.reason === 'CreateContainerConfigError') return failure('container_failed', waiting);
  return null;
}

export function whyPodWaits(pod: V1Pod): RunnerUnavailable | null {
  const ending = whyPodEnded(pod);
  if (ending) return ending;
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False' && scheduled.reason === 'Unschedulable') return failure('quota_full', scheduled);
  const { waiting } = stateOf(pod);
  return waiting?.reason && !STARTING_REASONS.includes(waiting.reason) ? failure('container_failed', waiting) : null;
}
