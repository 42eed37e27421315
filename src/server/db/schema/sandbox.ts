import { pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { HostRequest } from '@/domain/sandbox';

import { time } from './columns';
import { tasks } from './tasks';
import { projectId } from './team';

export const hostRequests = pgTable(
  'host_requests',
  {
    projectId: projectId(),
    destination: text().notNull(),
    status: text().$type<HostRequest['status']>().notNull(),
    taskId: text().references(() => tasks.id, { onDelete: 'set null' }),
    requestedAt: time(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.destination] })],
);
