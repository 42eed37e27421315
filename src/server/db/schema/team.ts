import { index, integer, jsonb, pgTable, primaryKey, text, timestamp } from 'drizzle-orm/pg-core';
import type { Role } from '@/domain/access';
import type { LinkKind } from '@/domain/one-time-link';
import type { SandboxSettings } from '@/domain/sandbox';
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
  requiresApproval: flag(),
  /** Only what an owner has chosen. The rest is as in `sandboxOff`. */
  sandbox: jsonb().$type<Partial<SandboxSettings>>().notNull().default({}),
  /** How long a workspace stands unused before its dependency folders are deleted. Null for never. */
  freeAfterDays: integer().default(7),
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

/** A signed-in browser. */
export const devices = pgTable(
  'devices',
  {
    id: id(),
    tokenHash: text().notNull().unique(),
    userId: userId(),
    name: text().notNull(),
    createdAt: time(),
    seenAt: time(),
    expiresAt: time(),
  },
  (table) => [index().on(table.userId)],
);

/** One-time links. The user is who invites, or whose account the link opens. */
export const links = pgTable('links', {
  id: id(),
  tokenHash: text().notNull().unique(),
  kind: text().$type<LinkKind>().notNull(),
  userId: userId(),
  /** These three are set only for an invitation. */
  projectId: text().references(() => projects.id, cascade),
  role: text().$type<Role>().notNull().default('viewer'),
  note: text().notNull().default(''),
  createdAt: time(),
  expiresAt: time(),
  usedAt: timestamp({ withTimezone: true }),
});

export const pushSubscriptions = pgTable('push_subscriptions', {
  deviceId: id().references(() => devices.id, cascade),
  endpoint: text().notNull().unique(),
  keys: jsonb().$type<{ p256dh: string; auth: string }>().notNull(),
  locale: text().notNull(),
});

export const pushKeys = pgTable('push_keys', { id: id(), publicKey: text().notNull(), privateKey: text().notNull() });

/** Without a user, a CI token. */
export const tokens = pgTable('tokens', {
  id: id(),
  projectId: projectId(),
  userId: text().references(() => users.id, cascade),
  name: text().notNull(),
  tokenHash: text().notNull().unique(),
  createdAt: time(),
});
