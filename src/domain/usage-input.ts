import { z } from 'zod';
import { claimInput, sectionInput } from './agent-tool-input';
import { identifier, pageOffset, pageSize, requiredText, text } from './fields';
import { limits } from './limits';
import { clients, logVariables } from './observed';
import { taskCommand } from './task-input';

/** Days in the server's time zone, both included. */
export const periodInput = z.object({ from: z.iso.date().optional(), to: z.iso.date().optional() });
export type Period = z.infer<typeof periodInput>;

export const reportInput = periodInput.extend({
  offset: pageOffset,
  limit: pageSize(limits.taskPage),
});
export type ReportInput = z.infer<typeof reportInput>;

export const importInput = z.object({
  variables: z.partialRecord(z.enum(logVariables), text(4096)).default({}),
  isOnboarding: z.boolean().default(false),
});
export type ImportInput = z.infer<typeof importInput>;

const dollars = z.number().min(0).max(100_000);

/** Without a price, the table's applies again. */
export const priceInput = z.object({
  model: requiredText(limits.nameCharacters),
  price: z.object({ input: dollars, cacheWrite: dollars, cacheRead: dollars, output: dollars }).nullable(),
});
export type PriceInput = z.infer<typeof priceInput>;

export const linkInput = taskCommand.extend({ toTaskId: identifier });
export type LinkInput = z.infer<typeof linkInput>;

export const unlinkInput = taskCommand.extend({ observedId: identifier });
export type UnlinkInput = z.infer<typeof unlinkInput>;

const outsideSession = {
  client: z.enum(clients).describe('The program that you run in.'),
  session: requiredText(limits.nameCharacters).describe('Your session’s id, which you were told when it started.'),
  directory: requiredText(4096).optional().describe('Your working directory.'),
};
export type OutsideSession = z.infer<z.ZodObject<typeof outsideSession>>;

export const outsideSectionInput = sectionInput.safeExtend(outsideSession);
export const outsideClaimInput = claimInput.extend(outsideSession);

export const hookResultInput = z.object({
  ...outsideSession,
  name: requiredText(limits.nameCharacters),
  exitCode: z.int32(),
});
export type HookResultInput = z.infer<typeof hookResultInput>;
