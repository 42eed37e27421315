import { z } from 'zod';
import { optionId, optionValue } from './agent-input';
import { identifier, text } from './fields';
import { because } from './input-problems';
import { phrase } from './phrase';
import { chatAddress, chatCommand } from './session-input';

const ANSWER_CHARACTERS = 20_000;

export const setOptionInput = chatAddress.extend({ optionId, value: optionValue });
export type SetOptionInput = z.infer<typeof setOptionInput>;

/** Without `messageId` it means the oldest open form. */
export const formCommand = chatCommand.extend({ messageId: identifier.optional() });
export type FormCommand = z.infer<typeof formCommand>;

const formValue = z.union(
  [text(ANSWER_CHARACTERS), z.number(), z.boolean(), z.array(text(ANSWER_CHARACTERS)).max(1000)],
  because(
    phrase`must be a number, true or false, a list of choices, or text of at most ${ANSWER_CHARACTERS} characters without NUL`,
  ),
);

export const answerFormInput = formCommand.extend({ values: z.record(text(1000), formValue) });
export type AnswerFormInput = z.infer<typeof answerFormInput>;
