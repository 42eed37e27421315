import { z } from 'zod';
import { agentKinds } from './agent';
import { argv, identifier, requiredText, text } from './fields';
import { because, issueOf } from './input-problems';
import { phrase } from './phrase';
import { isReservedVariable } from './repository-variables';

export const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,199}$/, because(phrase`must be a variable’s name, without a value`))
  .superRefine((name, context) => {
    if (isReservedVariable(name))
      context.addIssue(issueOf(phrase`${name} belongs to the server and is never passed to an agent`));
  });

export const optionId = requiredText(200);
export const optionValue = z.union(
  [text(500), z.boolean()],
  because(phrase`must be the id of a choice, or true or false`),
);
export const optionValues = z
  .record(optionId, optionValue)
  .refine((values) => Object.keys(values).length <= 50, because(phrase`must have at most 50 entries`));

export const agentReference = z.object({ id: identifier });

/** Omitted fields keep their stored value. */
export const saveAgentInput = agentReference.extend({
  name: requiredText(100).optional(),
  kind: z.enum(agentKinds).optional(),
  argv: argv.nullish(),
  envNames: z.array(variableName).max(100).optional(),
  model: requiredText(500).nullish(),
  mode: requiredText(500).nullish(),
  /** Replaces all that are stored. */
  options: optionValues.optional(),
  fallbackAgentId: identifier.nullish(),
  allowsUnattended: z.boolean().optional(),
  enabled: z.boolean().optional(),
});
export type SaveAgentInput = z.infer<typeof saveAgentInput>;
