import { jsonb, pgTable, primaryKey, text, unique } from 'drizzle-orm/pg-core';
import type { ForgeKind, ForgeProblem } from '@/domain/forge';
import { cascade, id, time } from './columns';
import { projectId, users } from './team';

export const forges = pgTable(
  'forges',
  {
    id: id(),
    projectId: projectId(),
    kind: text().$type<ForgeKind>().notNull(),
    url: text().notNull(),
    login: text().notNull(),
    /** The project's token, encrypted by `TokenCipher`. */
    encryptedToken: text().notNull(),
    problem: jsonb().$type<ForgeProblem>(),
    createdAt: time(),
  },
  (table) => [unique().on(table.projectId, table.url)],
);

export const personalForgeTokens = pgTable(
  'personal_forge_tokens',
  {
    projectId: projectId(),
    forgeId: text()
      .notNull()
      .references(() => forges.id, cascade),
    userId: text()
      .notNull()
      .references(() => users.id, cascade),
    login: text().notNull(),
    encryptedToken: text().notNull(),
    problem: jsonb().$type<ForgeProblem>(),
  },
  (table) => [primaryKey({ columns: [table.forgeId, table.userId] })],
);
