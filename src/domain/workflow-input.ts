import { z } from 'zod';
import { identifier, requestKey, requiredText, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import type { Action, RequestedProfile } from './workflow';

const name = requiredText(limits.nameCharacters);
const prompt = text(limits.promptCharacters);
const count = z.int32().min(0, because(phrase`must not be negative`));
const kept = z.record(z.string(), z.json());

const profile = z
  .object({ agentName: name, model: text(500).default(''), mode: text(500).default(''), kept: kept.optional() })
  .nullable() satisfies z.ZodType<RequestedProfile | null>;

const plain = z.object({ kept: kept.optional(), keptConfig: kept.optional() });
const move = plain.extend({ requiresApproval: z.boolean().optional(), onlyIfAllCompleted: z.boolean().optional() });

const action = z.discriminatedUnion('type', [
  move.extend({ type: z.literal(['move_to_next', 'move_to_previous']) }),
  move.extend({ type: z.literal('move_to_step'), stepId: identifier }),
  plain.extend({
    type: z.literal(['auto_start_agent', 'enable_plan_mode', 'disable_plan_mode', 'reset_agent_context']),
  }),
  plain.extend({ type: z.literal('set_session_mode'), mode: text(500) }),
  plain.extend({ type: z.literal('unknown'), name }),
]) satisfies z.ZodType<Action>;

/** An id that the workflow does not have makes a new step. An omitted field keeps its value, or has its default. */
export const stepInput = z
  .object({
    name,
    color: text(limits.nameCharacters),
    prompt,
    profile,
    isStart: z.boolean(),
    allowManualMove: z.boolean(),
    showInCommandPanel: z.boolean(),
    autoArchiveAfterHours: count,
    requiresSignal: z.boolean(),
    stopCompletesTurn: z.boolean(),
    wipLimit: count,
    pullFromStepId: identifier.nullable(),
    completeTaskOnEnter: z.boolean(),
    events: z.record(name, z.array(action).max(limits.actionsPerTrigger)),
    kept,
  })
  .partial()
  .extend({ id: identifier });

const steps = z
  .array(stepInput)
  .max(limits.stepsPerWorkflow, because(phrase`a workflow has at most ${limits.stepsPerWorkflow}`))
  .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, because(phrase`two steps have the same id`));

const fields = z.object({ name, description: prompt, prompt, profile, kept, steps }).partial();

export const workflowReference = z.object({ workflowId: identifier });

export const workflowCommand = workflowReference.extend({ requestKey });
export type WorkflowCommand = z.infer<typeof workflowCommand>;

export const createWorkflowInput = fields.extend({ name, steps, requestKey });
export type CreateWorkflowInput = z.infer<typeof createWorkflowInput>;

export const updateWorkflowInput = workflowCommand.extend(fields.shape).extend({
  /** The one that the edit began from. */
  revision: z.int(),
  /** For each deleted step that holds tasks, the step that they go to. */
  relocations: z.record(identifier, identifier).default({}),
});
export type UpdateWorkflowInput = z.infer<typeof updateWorkflowInput>;
