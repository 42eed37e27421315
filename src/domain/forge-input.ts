import { z } from 'zod';
import { identifier, requestKey, text } from './fields';
import { forgeKinds } from './forge';
import { normalizeForgeUrl } from './forge-address';
import { because } from './input-problems';
import { phrase } from './phrase';

// No message here repeats what was typed, since that may be a token.

const forgeUrl = text(2000)
  .transform(normalizeForgeUrl)
  .pipe(z.string('must be the forge’s web address, such as https://git.example.com, without a name or password'));

const forgeToken = z
  .string()
  .trim()
  .min(1, because(phrase`must not be empty`))
  .max(4000, because(phrase`is too long to be a token`))
  .regex(
    /^[!-~]*$/,
    because(phrase`must be the token alone: one word, without spaces, line breaks or special characters`),
  );

export const forgeInput = z.object({ forgeId: identifier });
export const removeForgeInput = forgeInput.extend({ requestKey });
export const addForgeInput = z.object({ kind: z.enum(forgeKinds), url: forgeUrl, token: forgeToken, requestKey });
export const ownTokenInput = forgeInput.extend({ token: forgeToken, requestKey });

export type AddForgeInput = z.infer<typeof addForgeInput>;
export type RemoveForgeInput = z.infer<typeof removeForgeInput>;
export type OwnTokenInput = z.infer<typeof ownTokenInput>;
