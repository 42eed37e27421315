import { z } from 'zod';
import { identifier, pageOffset, pageSize, requestKey, requiredText, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import { checkInput } from './proof-input';
import { racePlan } from './race-input';
import { runnerLabel } from './runner-input';
import { openingFields } from './session-input';
import { taskStates } from './task';
import { taskStatuses } from './task-status';

const title = requiredText(limits.titleCharacters);
const prompt = requiredText(limits.promptCharacters);
const fixAttempts = z.int().min(0).max(limits.fixAttempts);
/** A step's or workflow's id, or its name in any letter case. */
const reference = requiredText(200);

export const repositoryPath = text(4096).pipe(z.string().min(1, because(phrase`must not be empty`)));

const repositories = z
  .array(z.object({ path: repositoryPath, baseBranch: requiredText(250).optional() }))
  .max(limits.repositoriesPerTask);

export const findCommittedFilesInput = z.object({ repositories, query: text(200), limit: pageSize(8) });
export type FindCommittedFilesInput = z.infer<typeof findCommittedFilesInput>;

export const taskReference = z.object({ taskId: identifier });
export const taskCommand = taskReference.extend({ requestKey });
export type TaskCommand = z.infer<typeof taskCommand>;

export const createTaskInput = z.object({
  title,
  prompt,
  agentId: identifier,
  repositories: repositories.default([]),
  parentId: identifier.optional(),
  /** Work in the parent's workspace, and so in its repositories. */
  borrow: z.boolean().optional(),
  /** Begin with this task's work, merged or not. Without `repositories`, in its repositories. */
  fromTaskId: identifier.optional(),
  /** Wait until these tasks are completed, then begin with their work. */
  after: z.array(identifier).max(limits.dependenciesPerTask).default([]),
  checks: z.array(checkInput).max(limits.checks).default([]),
  fixAttempts: fixAttempts.default(0),
  workflow: reference.optional(),
  step: reference.optional(),
  /** Give the task to several agents at once. */
  race: racePlan.optional(),
  /** Work on a runner with this label, whatever the repositories say. */
  runnerLabel: runnerLabel.optional(),
  ...openingFields,
  requestKey,
});
export type CreateTaskInput = z.infer<typeof createTaskInput>;

export const editTaskInput = taskCommand.extend({
  title: title.optional(),
  prompt: prompt.optional(),
  agentId: identifier.optional(),
  fixAttempts: fixAttempts.optional(),
});
export type EditTaskInput = z.infer<typeof editTaskInput>;

/** A person's id or email, or null for nobody. */
export const assignTaskInput = taskCommand.extend({ person: requiredText(254).nullable() });
export type AssignTaskInput = z.infer<typeof assignTaskInput>;

export const moveTaskInput = taskCommand.extend({
  step: reference,
  override: requiredText(limits.noteCharacters).optional(),
});
export type MoveTaskInput = z.infer<typeof moveTaskInput>;

export const moveTasksInput = z.object({
  taskIds: z.array(identifier).min(1).max(limits.largestPage),
  step: reference,
  requestKey,
});
export type MoveTasksInput = z.infer<typeof moveTasksInput>;

export const addDependencyInput = taskCommand.extend({ onTaskId: identifier });
export type AddDependencyInput = z.infer<typeof addDependencyInput>;

export const removeDependencyInput = taskCommand.extend({ dependencyId: identifier });
export type RemoveDependencyInput = z.infer<typeof removeDependencyInput>;

export const listTasksInput = z.object({
  search: text(200).optional(),
  workflowId: identifier.optional(),
  stepId: identifier.optional(),
  parentId: identifier.optional(),
  agentId: identifier.optional(),
  assigneeId: identifier.optional(),
  repositoryId: identifier.optional(),
  state: z.enum(taskStates).optional(),
  /** Archived and observed tasks are asked for by their own fields. */
  status: z.enum(taskStatuses).exclude(['archived', 'observed']).optional(),
  archived: z.boolean().default(false),
  /** Without it, both kinds are listed, except within a step. */
  observed: z.boolean().optional(),
  /** Lists on from this task. Unlike an offset, it skips nothing when tasks leave the list between two pages. */
  after: z.object({ enteredStepAt: z.iso.datetime(), id: identifier }).optional(),
  offset: pageOffset,
  limit: pageSize(limits.taskPage),
});
export type ListTasksInput = z.infer<typeof listTasksInput>;
