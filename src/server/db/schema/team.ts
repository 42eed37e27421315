import { pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Role } from '@/domain/access';

import { cascade, flag, id, time } from './columns';

export const projectId = () =>
  text()
    .notNull()
    .references(() => projects.id, cascade);
const userId = () =>
  text()
    .notNull()
    .references(() => users.id, cascade);

export const projects = pgTable('projects', {
  id: id(),
  name: text().notNull().unique(),
  acceptsObservedChange: flag(),
  decidesInBrowserOnly: flag(),
  createdAt: time(),
});

export const users = pgTable('users', {
  id: id(),
  name: text().notNull(),
  /** The first owner exists from the first start, without these two until the link is used. */
  email: text().unique(),
  passwordHash: text(),
  claimTokenHash: text(),
  createdAt: time(),
});

export const members = pgTable(
  'members',
  { projectId: projectId(), userId: userId(), role: text().$type<Role>().notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.userId] })],
);

export const signIns = pgTable('sign_ins', { tokenHash: id(), userId: userId(), createdAt: time(), expiresAt: time() });

/** Without a user, a CI token. */
export const tokens = pgTable('tokens', {
  id: id(),
  projectId: projectId(),
  userId: text().references(() => users.id, cascade),
  name: text().notNull(),
  tokenHash: text().notNull().unique(),
  createdAt: time(),
});
