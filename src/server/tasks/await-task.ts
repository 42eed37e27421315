import { type Clock, within } from '@/common/clock';
import type { ProjectEvent } from '@/domain/live';
import type { Task } from '@/domain/task';
import type { EventLog } from '../live/event-log';
import { projectStream } from '../live/stream';
import { readTask } from './task-row';

/** Short enough that a proxy does not cut the request off. */
export const REQUEST_WAIT_MS = 60_000;
/** Less than the minute after which agents give up on a tool. */
export const TOOL_WAIT_MS = 50_000;

interface Waiter {
  log: EventLog;
  clock: Clock;
}

/** Without this, the reads of many who wait for their own tasks grow with the square of their number. */
function mayConcern(taskId: string, event: ProjectEvent) {
  if (event.type === 'task.put') return event.task.id === taskId;
  return !['attention.put', 'slot_queue.put', 'usage.changed'].includes(event.type);
}

/** The task once `isOver` holds, or as it stands when the time is up. */
export function awaitTask(
  waiter: Waiter,
  { projectId, taskId }: { projectId: string; taskId: string },
  milliseconds: number,
  isOver: (task: Task) => boolean,
) {
  const read = () => readTask(waiter.log.db, projectId, taskId);
  return awaitRead(waiter, projectId, milliseconds, read, isOver, (event) => mayConcern(taskId, event));
}

/** Calls `read` again at every change in the project that `matters`, until `isOver` holds or the time is up. */
export async function awaitRead<Value>(
  { log, clock }: Waiter,
  projectId: string,
  milliseconds: number,
  read: () => Promise<Value>,
  isOver: (value: Value) => boolean,
  matters: (event: ProjectEvent) => boolean = () => true,
) {
  const deadline = clock.now().getTime() + milliseconds;
  for (;;) {
    let stopListening = () => {};
    const changed = new Promise<void>((resolve) => {
      stopListening = log.hub.listen(projectStream(projectId).id, (frame) => {
        if (frame.type === 'event' && matters(frame.event as ProjectEvent)) resolve();
      });
    });
    try {
      const value = await read();
      const remaining = deadline - clock.now().getTime();
      if (isOver(value) || remaining <= 0) return value;
      await within(clock, remaining, changed, () => {});
    } finally {
      stopListening();
    }
  }
}
