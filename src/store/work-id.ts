import { useRuntime } from './runtime-store';

/**
 * The id under which drafts about a task's files are stored. For a decided race it is the winner's, so that drafts
 * follow an entrant's files when it is kept, and when another is kept in its place.
 */
export const workIdOf = (taskId: string) => useRuntime.getState().project.tasks[taskId]?.race?.winner ?? taskId;
