import { z } from 'zod';
import { requiredText } from './fields';
import { limits } from './limits';

const note = requiredText(limits.briefingCharacters);

export const stepCompleteInput = z.object({
  summary: note.describe('What you did in this step, and what whoever goes on needs to know.'),
});

export const askUserInput = z.object({
  question: note.describe('One question, with the context that it takes to answer it.'),
  choices: z
    .array(requiredText(limits.titleCharacters))
    .max(8)
    .default([])
    .describe('Likely answers, offered as buttons. The person can always write another.'),
});
export type AskUserInput = z.infer<typeof askUserInput>;
