import { z } from 'zod';
import { optionValues } from './agent-input';
import { identifier, pageSize, requestKey, requiredText, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { permissionKinds } from './message';
import { phrase } from './phrase';

/** With `sessionId` the call is pinned to that session; without, the task's best one is picked. */
export const chatAddress = z.object({ taskId: identifier, sessionId: identifier.optional() });
export type ChatAddress = z.infer<typeof chatAddress>;

export const chatCommand = chatAddress.extend({ requestKey });
export type ChatCommand = z.infer<typeof chatCommand>;

export const stopInput = chatCommand.extend({
  /** The session's `turn`. If another has begun since, nothing is stopped. Omitted stops whichever is running. */
  turn: z.int32().min(0).optional(),
});
export type StopInput = z.infer<typeof stopInput>;

/** Without `taskId`, any one task of the project can take the file, also one that is made afterwards. */
export const uploadInput = chatCommand.partial().extend({ name: requiredText(255) });
export type UploadInput = z.infer<typeof uploadInput>;

const attachmentIds = z
  .array(identifier)
  .max(limits.attachmentsPerMessage, because(phrase`has more than the limit of ${limits.attachmentsPerMessage} files`));

/** What a composer chooses, beside its text, for a chat that has not begun. */
export const openingFields = {
  attachmentIds: attachmentIds.optional(),
  planFirst: z.boolean().optional(),
  settings: z
    .object({
      model: requiredText(500).nullable(),
      mode: requiredText(500).nullable(),
      options: optionValues,
    })
    .partial()
    .optional(),
};

export const sendInput = chatCommand
  .extend({
    text: text(limits.promptCharacters),
    attachmentIds: attachmentIds.default([]),
    /** True has the agent only plan, until a plan is approved. False ends that. Left out, the chat goes on as it is. */
    planFirst: z.boolean().optional(),
  })
  .refine((input) => input.text.trim() !== '' || input.attachmentIds.length > 0, {
    path: ['text'],
    message: because(phrase`must not be empty`),
  });
export type SendInput = z.infer<typeof sendInput>;

export const newAgentInput = z.object({
  taskId: identifier,
  agentId: identifier,
  text: requiredText(limits.promptCharacters).optional(),
  ...openingFields,
  requestKey,
});
export type NewAgentInput = z.infer<typeof newAgentInput>;

export const queuedInput = chatCommand.extend({ messageId: identifier });
export type QueuedInput = z.infer<typeof queuedInput>;

export const editQueuedInput = queuedInput.extend({ text: requiredText(limits.promptCharacters) });

export const holdQueuedInput = queuedInput.extend({ held: z.boolean() });
export type HoldQueuedInput = z.infer<typeof holdQueuedInput>;

export const answerInput = chatCommand.extend({
  /** Omitted answers the oldest open request. */
  messageId: identifier.optional(),
  kind: z.enum(permissionKinds),
  /** Tells apart two options of one kind. */
  name: text(1000).optional(),
});
export type AnswerInput = z.infer<typeof answerInput>;

export const replyInput = queuedInput.extend({ text: requiredText(limits.promptCharacters) });
export type ReplyInput = z.infer<typeof replyInput>;

export const configureInput = chatAddress.extend({ setting: z.enum(['mode', 'model']), value: requiredText(500) });
export type ConfigureInput = z.infer<typeof configureInput>;

export const transcriptInput = chatAddress.extend({
  before: z.int32().optional(),
  limit: pageSize(limits.transcriptPage),
});
export type TranscriptInput = z.infer<typeof transcriptInput>;
