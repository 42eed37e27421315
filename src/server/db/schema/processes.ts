import { jsonb, pgTable } from 'drizzle-orm/pg-core';
import type { Fingerprint } from '@/host/process/fingerprint';

import { id } from './columns';
import { projectId } from './team';

export const processes = pgTable('processes', {
  id: id(),
  projectId: projectId(),
  fingerprint: jsonb().$type<Fingerprint>().notNull(),
});
