import { z } from 'zod';
import { requiredText } from './fields';
import { issueOf } from './input-problems';
import { parseAllowedHost } from './network-address';
import { phrase } from './phrase';
import { networkPolicies } from './sandbox';

/** Omitted fields keep their stored value. */
export const sandboxSettingsInput = z
  .object({ isOn: z.boolean(), network: z.enum(networkPolicies), worksWithoutAsking: z.boolean() })
  .partial();
export type SandboxSettingsInput = z.infer<typeof sandboxSettingsInput>;

export const hostInput = z.object({
  host: requiredText(300).transform((text, context) => {
    const host = parseAllowedHost(text);
    if (!host)
      context.addIssue(
        issueOf(phrase`${text} is not HOST or HOST:PORT, such as example.com, *.example.com or localhost:5432`),
      );
    return host ?? z.NEVER;
  }),
});

export const mountInput = z.object({ path: requiredText(4096) });

/** `dismiss` forgets the request, so that the same host can be asked for again. */
export const hostAnswerInput = z.object({
  destination: requiredText(300),
  answer: z.enum(['allow', 'decline', 'dismiss']),
});
export type HostAnswerInput = z.infer<typeof hostAnswerInput>;
