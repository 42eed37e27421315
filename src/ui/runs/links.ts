import type { Task } from '@/domain/task';

export const runHref = (taskId: string, runId: string) => `/tasks/${taskId}?run=${runId}`;

export const editHref = (taskId: string) => `/runs/new?edit=${taskId}`;

export const copyHref = (taskId: string) => `/runs/new?copy=${taskId}`;

/**
 * The ordinary task page of the task that holds a run's work. A one-off schedule holds its own work, so `?work` picks
 * that page instead of the schedule's.
 */
export const workHref = (workTaskId: string) => `/tasks/${workTaskId}?work`;

export const chatHref = (workTaskId: string, sessionId: string) => `${workHref(workTaskId)}&chat=${sessionId}`;

/** The run whose work a task holds; null for an ordinary task. */
export function hrefOfItsRun({ id, runOfId, schedule, sessions }: Task) {
  if (schedule) return `/tasks/${id}`;
  if (!runOfId) return null;
  const runId = sessions.findLast(({ seat }) => seat)?.seat?.runId;
  return runId ? runHref(runOfId, runId) : `/tasks/${runOfId}`;
}
