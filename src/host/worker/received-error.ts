// An error that comes from a worker or a runner, either of which may have been taken over.
import { z } from 'zod';
import { AppError } from '@/domain/error';
import type { PhraseValue } from '@/domain/phrase';

/** Each value is used once, so that a short reply cannot render as a huge one. */
const phraseWith = (value: z.ZodType<PhraseValue>) =>
  z
    .object({ key: z.string(), values: z.array(value) })
    .refine(({ key }) => (key.match(/\{\d+\}/g) ?? []).every((placeholder, index) => placeholder === `{${index}}`));

const plainValue = z.union([z.string(), z.number()]);
const phraseSchema = phraseWith(z.union([plainValue, phraseWith(plainValue)]));

export const sentErrorSchema = z.object({
  code: z.enum(['validation', 'not_found', 'conflict', 'precondition', 'forbidden', 'unavailable']).optional(),
  phrase: phraseSchema.optional().catch(undefined),
  message: z.string(),
});

export const fromSentError = ({ code, phrase, message }: z.infer<typeof sentErrorSchema>) =>
  code ? new AppError(code, phrase ?? message) : new Error(message);
