import { z } from 'zod';
import { identifier, requestKey, text } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';
import { pickRules } from './race';
import { openingFields } from './session-input';

const entrantCount = because(phrase`a race takes 2 to ${limits.entrants} entrants, the task’s own agent included`);

export const rivalsOf = <Rival extends z.ZodType>(rival: Rival) =>
  z
    .array(rival)
    .min(1, entrantCount)
    .max(limits.entrants - 1, entrantCount);

export const racePlan = z.object({
  /** The task's own agent and settings are the first entrant. */
  rivals: rivalsOf(z.object({ agentId: identifier, settings: openingFields.settings })),
  pick: z.enum(pickRules).default('person'),
  budget: z
    .object({
      costUsd: z.number().positive().optional(),
      wallClockSeconds: z.int().min(1).max(limits.longestAttemptSeconds).optional(),
    })
    .default({}),
});
export type RacePlan = z.infer<typeof racePlan>;

export const entrantReference = z.object({ taskId: identifier, entrantId: identifier });
export type EntrantReference = z.infer<typeof entrantReference>;

export const pickInput = entrantReference.extend({
  /** The winner as the caller last saw it, or null for none. If it is another by now, the pick is refused. */
  replaces: identifier.nullable().optional(),
  requestKey,
});
export type PickInput = z.infer<typeof pickInput>;

const filePath = text(4096).pipe(z.string().min(1));

export const entrantFileInput = entrantReference.extend({
  repositoryId: identifier,
  path: filePath,
  previousPath: filePath.nullish(),
});
export type EntrantFileInput = z.infer<typeof entrantFileInput>;
