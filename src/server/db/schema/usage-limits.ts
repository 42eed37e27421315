import { pgTable, primaryKey, text, timestamp } from 'drizzle-orm/pg-core';

import { time } from './columns';
import { projectId } from './team';

/** The accounts that met a usage limit, and have had no successful turn since. */
export const usageLimits = pgTable(
  'usage_limits',
  {
    projectId: projectId(),
    account: text().notNull(),
    /** When it was first met, and when last. */
    since: time(),
    metAt: time(),
    resetsAt: timestamp({ withTimezone: true }),
    /** Until then, no new turn is tried on the account unless a person asks for it. */
    retryAt: time(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.account] })],
);
