import { z } from 'zod';
import { variableName } from './agent-input';
import { mutationModes } from './control';
import { argv, identifier, pageOffset, pageSize, requestKey, requiredText, text } from './fields';
import { limits } from './limits';

const mutation = z.object({ requestKey, expectedRevision: z.int32().min(0).optional() });
const seconds = z.int().min(1).max(limits.longestAttemptSeconds);

export const registerWorkspaceInput = mutation.extend({ workspaceId: identifier, root: requiredText(4096) });
export type RegisterWorkspaceInput = z.infer<typeof registerWorkspaceInput>;

export const registerCommandInput = mutation.extend({
  agentId: identifier,
  displayName: requiredText(100).optional(),
  argv,
  envNames: z.array(variableName).max(100).default([]),
});
export type RegisterCommandInput = z.infer<typeof registerCommandInput>;

/** The envelope and the budget refuse unknown keys, because a misspelt limit would otherwise be silently ignored. */
export const planInput = z.object({
  requestKey,
  objective: requiredText(limits.promptCharacters),
  agentId: identifier,
  workspaceId: identifier.optional(),
  taskId: identifier.optional(),
  envelope: z.strictObject({ mutation_mode: z.enum(mutationModes).default('read_only') }).prefault({}),
  budget: z
    .strictObject({
      turns: z.int().min(1).optional(),
      toolCalls: z.int().min(0).optional(),
      tokens: z.int().min(1).optional(),
      costUsd: z.number().positive().optional(),
      wallClockSeconds: seconds.default(limits.usualAttemptSeconds),
    })
    .prefault({}),
});
export type PlanInput = z.infer<typeof planInput>;

/** An attempt's id, its approval's, or that of a contract or task for its newest attempt. */
export const attemptReference = z.object({ id: identifier });

export const attemptCommand = mutation.extend(attemptReference.shape);
export type AttemptCommand = z.infer<typeof attemptCommand>;

export const requestApprovalInput = attemptCommand.extend({
  expiresInSeconds: seconds.default(limits.usualApprovalSeconds),
});
export type RequestApprovalInput = z.infer<typeof requestApprovalInput>;

export const decideApprovalInput = attemptCommand.extend({
  decision: z.enum(['approve', 'reject']),
  note: text(limits.noteCharacters).default(''),
});
export type DecideApprovalInput = z.infer<typeof decideApprovalInput>;

export const controlStatusInput = z.object({
  taskId: identifier.optional(),
  offset: pageOffset,
  limit: pageSize(50),
});
export type ControlStatusInput = z.infer<typeof controlStatusInput>;
