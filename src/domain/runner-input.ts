import { z } from 'zod';
import { identifier, requiredText } from './fields';
import { because } from './input-problems';
import { limits } from './limits';
import { phrase } from './phrase';

export const runnerLabel = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.-]{0,39}$/, because(phrase`must be 1 to 40 letters, digits and ._-`));

const labels = z
  .array(runnerLabel)
  .max(20)
  .transform((all) => [...new Set(all)]);

const image = z
  .string()
  .trim()
  .regex(/^\w[\w.:/@-]{0,299}$/, because(phrase`must name an image, such as taskproof:latest`));

export const runsOn = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('server') }),
  z.object({ kind: z.literal('runner'), label: z.union([z.literal(''), runnerLabel]).default('') }),
  z.object({
    kind: z.literal('container'),
    image,
    cpus: z.number().min(0.1).max(1024).nullable().default(null),
    memoryMegabytes: z.int().min(256).max(4_194_304).nullable().default(null),
  }),
]);

export const runnerReference = z.object({ id: identifier });

export const addRunnerInput = z.object({ name: requiredText(limits.nameCharacters), labels: labels.default([]) });
export type AddRunnerInput = z.infer<typeof addRunnerInput>;

export const editRunnerInput = runnerReference.extend({
  name: requiredText(limits.nameCharacters).optional(),
  labels: labels.optional(),
  isDraining: z.boolean().optional(),
});
export type EditRunnerInput = z.infer<typeof editRunnerInput>;
