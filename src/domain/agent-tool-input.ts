import { z } from 'zod';
import { sectionStatuses } from './evidence';
import { identifier, pageOffset, requiredText } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';

const note = requiredText(limits.noteCharacters);
const line = requiredText(limits.titleCharacters);

export const stepCompleteInput = z.object({
  summary: note.describe('What you did in this step, and what whoever goes on needs to know.'),
});

export const askUserInput = z.object({
  question: note.describe('One question, with the context that it takes to answer it.'),
  choices: z
    .array(line)
    .max(8)
    .default([])
    .describe('Likely answers, offered as buttons. The person can always write another.'),
});
export type AskUserInput = z.infer<typeof askUserInput>;

/** One flat object, because several model providers take no union at the top of a tool's schema. */
export const taskToolInput = z.object({
  action: z
    .enum(['read', 'list', 'create_subtask', 'comment', 'complete', 'block', 'close'])
    .describe(
      'read: the goal, checks, findings and recorded progress. list: the project’s tasks. create_subtask: of your own task; needs title and text. ' +
        'comment: needs text. complete: asks Taskproof to run the checks, and returns its verdict. ' +
        'block: text says what stops you. close: cancels the task; text is the reason.',
    ),
  taskId: identifier
    .optional()
    .describe('Another task of the project; by default your own. You can change only your own and its subtasks.'),
  title: line.optional().describe('The subtask’s title.'),
  text: requiredText(limits.promptCharacters)
    .optional()
    .describe('The subtask’s description, the comment, your summary, the blocker or the reason.'),
  offset: pageOffset.describe('For list: the `next` of the page before.'),
});
export type TaskToolInput = z.infer<typeof taskToolInput>;

/** The tool's `text`, where it is not a subtask's description, has a lower limit. */
export const noteInput = z.object({ text: note });

export const messageTaskInput = z.object({
  taskId: identifier.describe('The task whose agent gets the message.'),
  text: requiredText(limits.promptCharacters).describe('The message.'),
});
export type MessageTaskInput = z.infer<typeof messageTaskInput>;

export const sectionInput = z
  .object({
    status: z.enum(sectionStatuses).describe('Where this part of the work stands.'),
    summary: note.describe('What was done and learned, for someone who has not seen this conversation.'),
    files: z.array(requiredText(1000)).max(100).default([]).describe('The files that matter.'),
    blocker: note.optional().describe('With status blocked: what stops you.'),
    next_step: note.optional().describe('What should happen next.'),
    owner: line.optional().describe('Who takes the next step.'),
  })
  .refine((input) => !input.next_step || input.owner, {
    path: ['owner'],
    message: because(phrase`a next step needs someone who takes it`),
  });
export type SectionInput = z.infer<typeof sectionInput>;

export const claimInput = z.object({
  name: line.describe('What you ran.'),
  status: z.enum(['passed', 'failed']).describe('How it went.'),
  summary: note.optional().describe('What it showed.'),
});
export type ClaimInput = z.infer<typeof claimInput>;

export const artifactInput = z.object({
  path: requiredText(4096).describe('A file in your working directory.'),
  description: line.optional().describe('What it is.'),
});
export type ArtifactInput = z.infer<typeof artifactInput>;
