import { useRuntime } from './runtime-store';

/** What drafts about a task's files are named by. An entrant's work keeps this id when it is kept, and when given back. */
export const workIdOf = (taskId: string) => useRuntime.getState().project.tasks[taskId]?.race?.winner ?? taskId;
