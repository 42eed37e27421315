import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { useFirstChanges } from '../changes/use-changes';
import { actionsFor, type ChosenAction } from './delivery-actions';

/** Each repository's delivery with what can be done about it, and the one action that the main button offers. */
export function useDeliveries(task: Task, isReady: boolean) {
  const repositories = useRuntime(({ project }) => project.repositories);
  const changes = useFirstChanges({ taskId: task.id, isReady }).data;
  const deliveries = task.delivery.map((stored) => {
    const { repositoryId } = stored;
    const forgeId = repositories.find(({ id }) => id === repositoryId)?.forgeId ?? null;
    // The list of changes follows the files as they are written. The task hears of them later.
    const listed = changes?.find((group) => group.repositoryId === repositoryId);
    const delivery = listed ? { ...stored, hasWork: listed.total > 0 } : stored;
    return { delivery, forgeId, ...actionsFor(delivery, { hasForge: forgeId !== null }) };
  });
  // Without a forge the main button is Merge, and the delivery section offers the rest.
  const first = deliveries.find(({ forgeId, next }) => forgeId !== null && next !== null);
  const main: ChosenAction | null = first?.next
    ? { action: first.next, repositoryId: first.delivery.repositoryId }
    : null;
  return { deliveries, main };
}
