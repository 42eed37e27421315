import type { TaskDelivery } from '@/domain/task-delivery';

/** The work cannot be merged as it is, however well it is proven. */
export const isInConflict = ({ conflicts, remoteChange, update }: TaskDelivery) =>
  conflicts.length > 0 || remoteChange?.kind === 'conflicts' || update?.stage === 'resolving';

/** It has left the workspace, or something stands between it and its base. */
export const hasDeliveryNews = ({ state, behind, conflicts, remoteChange, update }: TaskDelivery) =>
  state !== 'unpublished' || behind > 0 || conflicts.length > 0 || remoteChange !== null || update !== null;
