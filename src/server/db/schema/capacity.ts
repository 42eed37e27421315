import { jsonb, pgTable } from 'drizzle-orm/pg-core';
import type { WaitingWork } from '@/domain/capacity';
import { projectId } from './team';

/** What a project's subscribers were last told. The queue itself is built again from sessions and tasks at each start. */
export const slotQueues = pgTable('slot_queues', {
  projectId: projectId().primaryKey(),
  queue: jsonb().$type<WaitingWork[]>().notNull(),
});
