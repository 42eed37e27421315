import { z } from 'zod';
import { requestKey, text } from './fields';
import { limits } from './limits';
import { checkInput } from './proof-input';
import { repositoryPath } from './task-input';

const setupCommand = text(10_000);

/** It carries what the person was shown, so that a commit in between cannot change what they accept. */
export const acceptProposalInput = z.object({
  path: repositoryPath,
  setupCommand: setupCommand.nullable().default(null),
  /** The stored set-up command when the proposal was shown. */
  previousSetupCommand: setupCommand.default(''),
  checks: z.array(checkInput).max(limits.checks).default([]),
  checksIn: z.literal('clean').optional(),
  requestKey,
});
export type AcceptProposalInput = z.infer<typeof acceptProposalInput>;
