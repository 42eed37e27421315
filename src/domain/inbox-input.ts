import { z } from 'zod';
import { pageOffset } from './fields';
import { inboxScopes } from './inbox';

export const inboxPageInput = z.object({ scope: z.enum(inboxScopes).default('mine'), offset: pageOffset });
export type InboxPageInput = z.infer<typeof inboxPageInput>;
