import type { Task } from '@/domain/task';

/** The name under which New task keeps its draft. */
export const newTaskForm = (origin?: Task) => `new-task ${origin?.id ?? ''}`;
