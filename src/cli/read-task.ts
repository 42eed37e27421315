import { isBusy, type Task } from '@/domain/task';
import type { Api } from './client';

/** Only its race knows whether an entrant was kept. */
export async function withIsKept(api: Api, task: Task) {
  if (!task.entrantOfId) return task;
  const { race } = await api.tasks.get.query({ taskId: task.entrantOfId });
  return { ...task, isKept: race?.winner === task.id };
}

/** A task, with its places in the queue for slots. */
export async function readTask(api: Api, taskId: string) {
  const task = await withIsKept(api, await api.tasks.get.query({ taskId }));
  return { ...task, slotQueue: await api.capacity.waitingOfTask.query({ taskId }) };
}

/** The server answers within a minute, busy or not, so it is asked until the task is at rest. */
export async function waitForTask(api: Api, taskId: string) {
  for (;;) {
    const task = await api.tasks.wait.query({ taskId });
    if (!isBusy(task)) return task;
  }
}
