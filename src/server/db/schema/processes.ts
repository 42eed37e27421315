import { jsonb, pgTable } from 'drizzle-orm/pg-core';
import type { LaunchRecord } from '@/host/host';

import { id } from './columns';
import { projectId } from './team';

export const processes = pgTable('processes', {
  id: id(),
  projectId: projectId(),
  fingerprint: jsonb().$type<LaunchRecord>().notNull(),
});
