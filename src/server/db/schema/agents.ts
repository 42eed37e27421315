import { boolean, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { AgentKind, AgentProblem } from '@/domain/agent';

import { flag, ordinal } from './columns';
import { projectId } from './team';

export const agents = pgTable(
  'agents',
  {
    projectId: projectId(),
    id: text().notNull(),
    ordinal: ordinal(),
    name: text().notNull(),
    kind: text().$type<AgentKind>().notNull(),
    revision: integer().notNull().default(1),
    argv: jsonb().$type<string[]>(),
    envNames: jsonb().$type<string[]>().notNull().default([]),
    model: text(),
    mode: text(),
    enabled: boolean().notNull().default(true),
    allowsUnattended: flag(),
    problem: jsonb().$type<AgentProblem>(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.id] })],
);
