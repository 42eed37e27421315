import { boolean, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { AgentKind, AgentProblem } from '@/domain/agent';
import type { OptionValues } from '@/domain/agent-options';
import type { Controls } from '@/domain/session';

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
    options: jsonb().$type<OptionValues>().notNull().default({}),
    /** What it last offered, for choosing before a chat has begun. */
    controls: jsonb().$type<Controls>(),
    enabled: boolean().notNull().default(true),
    allowsUnattended: flag(),
    /** It takes over when this agent reaches its usage limit. It may have been deleted since. */
    fallbackAgentId: text(),
    problem: jsonb().$type<AgentProblem>(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.id] })],
);
