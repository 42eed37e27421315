import { and, count, eq, inArray, isNotNull, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { type Actor, hasRole, type Person, requireRole } from '@/domain/access';
import { type InboxPage, inboxGroups, type NeedKind, needGroups } from '@/domain/inbox';
import type { InboxPageInput } from '@/domain/inbox-input';
import { limits } from '@/domain/limits';
import { type Db, readTogether } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { readTasks } from '../tasks/task-view';
import { readItemDetails } from './item-details';

/** The task that a run's task or an entrant belongs to. */
const owner = alias(tasks, 'owner');
const isOwner = eq(owner.id, sql`coalesce(${tasks.runOfId}, ${tasks.entrantOfId})`);

const eachNeed = sql`jsonb_to_recordset(${tasks.needs}) as need(kind text, "personIds" jsonb, since text)`;
const kind = sql<NeedKind>`need.kind`;
const since = sql<string>`need.since`;
const assigneeId = sql<string | null>`coalesce(${owner.assigneeId}, ${tasks.assigneeId})`;

const groupPlaces = Object.entries(needGroups).map(
  ([name, group]) => `when '${name}' then ${inboxGroups.indexOf(group)}`,
);
const groupPlace = sql.raw(`case need.kind ${groupPlaces.join(' ')} end`);

/** What each scope holds. A mention is its reader's alone, and is all that a viewer can act on. */
function conditionsFor({ projectId, userId, role }: Person) {
  const isNamed = sql`need."personIds" ? ${userId}`;
  const isAssigned = sql`coalesce(${assigneeId}, ${userId}) = ${userId}`;
  return {
    everyone: and(eq(tasks.projectId, projectId), isNotNull(tasks.needs), sql`(${kind} <> 'mention' or ${isNamed})`),
    mine: hasRole(role, 'member') ? sql`coalesce(${isNamed}, ${isAssigned})` : sql`${kind} = 'mention'`,
  };
}

function countByKind(db: Db, person: Person) {
  const { everyone, mine } = conditionsFor(person);
  return db
    .select({ kind, everyone: count(), mine: sql`count(*) filter (where ${mine})`.mapWith(Number) })
    .from(tasks)
    .leftJoin(owner, isOwner)
    .crossJoinLateral(eachNeed)
    .where(everyone)
    .groupBy(kind);
}

/** Questions stand oldest first, so that a new one moves no button from under a finger. The rest stand newest first. */
function listNeeds(db: Db, person: Person, { scope, offset }: InboxPageInput) {
  const { everyone, mine } = conditionsFor(person);
  const askedAt = sql`case when ${groupPlace} = ${inboxGroups.indexOf('asks')} then ${since} end`;
  return db
    .select({ taskId: tasks.id, kind, since, assigneeId })
    .from(tasks)
    .leftJoin(owner, isOwner)
    .crossJoinLateral(eachNeed)
    .where(and(everyone, scope === 'mine' ? mine : undefined))
    .orderBy(groupPlace, askedAt, sql`${since} desc`, tasks.id, kind)
    .offset(offset)
    .limit(limits.inboxPage);
}

export class InboxQueries {
  constructor(private readonly db: Db) {}

  /** How many rows are the reader's to act on. */
  async count(actor: Actor) {
    requireRole(actor, 'viewer');
    return (await countByKind(this.db, actor)).reduce((sum, { mine }) => sum + mine, 0);
  }

  page(actor: Actor, input: InboxPageInput): Promise<InboxPage> {
    requireRole(actor, 'viewer');
    return readTogether(this.db, async (db) => {
      const counts = { mine: 0, everyone: 0 };
      const groupCounts = { asks: 0, mentions: 0, problems: 0, reviews: 0 };
      for (const row of await countByKind(db, actor)) {
        counts.mine += row.mine;
        counts.everyone += row.everyone;
        groupCounts[needGroups[row.kind]] += row[input.scope];
      }

      const needs = await listNeeds(db, actor, input);
      const taskIds = needs.map(({ taskId }) => taskId);
      const listed = await readTasks(db, inArray(tasks.id, taskIds), { offset: 0, limit: limits.inboxPage });
      const items = [];
      for (const need of needs) {
        const task = listed.find(({ id }) => id === need.taskId);
        if (task) items.push({ ...need, ...(await readItemDetails(db, task, need.kind)) });
      }
      return { items, tasks: listed, counts, groupCounts };
    });
  }
}
