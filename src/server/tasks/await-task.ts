import type { Task } from '@/domain/task';
import { type Clock, within } from '../clock';
import type { EventLog } from '../live/event-log';
import { projectStream } from '../live/stream';
import { readTask } from './task-row';

/** The task once `isOver` holds, or as it stands when the time is up. */
export async function awaitTask(
  { log, clock }: { log: EventLog; clock: Clock },
  { projectId, taskId }: { projectId: string; taskId: string },
  milliseconds: number,
  isOver: (task: Task) => boolean,
) {
  const deadline = clock.now().getTime() + milliseconds;
  for (;;) {
    let stopListening = () => {};
    const changed = new Promise((resolve) => {
      stopListening = log.hub.listen(projectStream(projectId).id, resolve);
    });
    try {
      const task = await readTask(log.db, projectId, taskId);
      const remaining = deadline - clock.now().getTime();
      if (isOver(task) || remaining <= 0) return task;
      await within(clock, remaining, changed, () => {});
    } finally {
      stopListening();
    }
  }
}
