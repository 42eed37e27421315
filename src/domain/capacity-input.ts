import { z } from 'zod';
import { limits } from './limits';

export const diskSettingsInput = z.object({
  /** Null for never. */
  freeAfterDays: z.int().min(1).max(limits.longestFreeAfterDays).nullable(),
});
