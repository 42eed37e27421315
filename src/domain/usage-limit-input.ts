import { z } from 'zod';
import { identifier } from './fields';
import { chatCommand } from './session-input';
import { LONGEST_DELAY_MINUTES } from './usage-limit';

export const continueLaterInput = chatCommand.extend({
  /** Omitted continues when the limit resets. */
  inMinutes: z.int().min(1).max(LONGEST_DELAY_MINUTES).optional(),
});
export type ContinueLaterInput = z.infer<typeof continueLaterInput>;

export const switchAgentInput = chatCommand.extend({ agentId: identifier });
export type SwitchAgentInput = z.infer<typeof switchAgentInput>;
