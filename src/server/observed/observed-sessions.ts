import { basename } from 'node:path';
import { and, eq, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import { branchName } from '@/domain/branch-name';
import { groupBy } from '@/domain/group-by';
import { limits } from '@/domain/limits';
import { type Client, clientNames } from '@/domain/observed';
import { startIndex } from '@/domain/workflow';
import { among } from '../db/among';
import { only } from '../db/database';
import { insertMany } from '../db/insert-many';
import { tasks } from '../db/schema/tasks';
import { observedSessions } from '../db/schema/usage';
import { workspaces } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { lockProject } from '../team/projects';
import { localTime } from '../usage/day';
import { labelOf } from '../usage/logs/values';
import { findWorkflow } from '../workflows/workflows';
import { findChats, findOtherProjectsChats, linkSessionToChat } from './join';

export type ObservedRow = typeof observedSessions.$inferSelect;

/** What a log, a hook or an outside agent says of a session. */
export interface Sighting extends Pick<ObservedRow, 'client' | 'providerId' | 'title' | 'directory'> {
  startedAt: number;
  lastActiveAt: number;
  /** A subagent's folder counts only if no other is known. */
  isChild: boolean;
}

const keyOf = ({ client, providerId }: { client: Client; providerId: string }) => `${client} ${providerId}`;

const folderOrClientName = ({ directory, client }: ObservedRow) =>
  labelOf(basename(directory ?? ''), limits.nameCharacters) || clientNames[client];

export const titleOf = (row: ObservedRow) =>
  row.title ?? `${folderOrClientName(row)}, ${localTime(row.startedAt.getTime())}`;

/** Whether the task still bears the title that we gave it. The time in one may be that of another time zone. */
const hasTitleOf = (row: ObservedRow) =>
  row.title === null
    ? sql`substring(${tasks.title} from '^(.*), [0-9-]{10} [0-9:]{5}$') = ${folderOrClientName(row)}`
    : eq(tasks.title, row.title);

/**
 * Stores the sessions, and makes a task for each new one that Taskproof did not start. It sends no event for those
 * tasks, as there may be thousands. Returns a look-up of the sessions' rows, each with whether its task was just made.
 */
export async function noteSightings(tx: Tx, projectId: string, sightings: Sighting[]) {
  // A hook, a tool and an import may race to add the same session. The lock also keeps the new tasks' workflow from
  // being deleted meanwhile.
  await lockProject(tx, projectId);
  const providerIds = sightings.map(({ providerId }) => providerId);
  const stored = await tx.db
    .select()
    .from(observedSessions)
    .where(and(eq(observedSessions.projectId, projectId), among(observedSessions.providerId, providerIds)));
  const rows = new Map(stored.map((row) => [keyOf(row), row]));
  const added: ObservedRow[] = [];
  for (const [key, group] of groupBy(sightings, keyOf)) {
    const before = rows.get(key);
    const row = group.reduce(withSighting, before ?? blankRow(projectId, group[0]));
    rows.set(key, row);
    if (before) await updateSession(tx, before, row);
    else added.push(row);
  }

  const chatsHere = new Set((await findChats(tx.db, projectId, providerIds)).map(({ providerId }) => providerId));
  const chatsElsewhere = await findOtherProjectsChats(tx.db, projectId, providerIds);
  await addHomeTasks(
    tx,
    projectId,
    added.filter(({ providerId }) => !chatsHere.has(providerId) && !chatsElsewhere.has(providerId)),
  );
  await insertMany(tx.db, observedSessions, added);
  for (const providerId of new Set(added.map((row) => row.providerId).filter((id) => chatsHere.has(id)))) {
    for (const row of await linkSessionToChat(tx, projectId, providerId)) rows.set(keyOf(row), row);
  }
  const madeTasks = new Set(added.flatMap(({ homeTaskId }) => homeTaskId ?? []));
  return (session: Pick<Sighting, 'client' | 'providerId'>) => {
    const row = rows.get(keyOf(session));
    return row && { ...row, hasNewTask: madeTasks.has(row.taskId ?? '') };
  };
}

const blankRow = (projectId: string, { client, providerId, startedAt, lastActiveAt }: Sighting): ObservedRow => ({
  id: newId('observed'),
  projectId,
  client,
  providerId,
  title: null,
  directory: null,
  startedAt: new Date(startedAt),
  lastActiveAt: new Date(lastActiveAt),
  taskId: null,
  homeTaskId: null,
  chatId: null,
});

const withSighting = (row: ObservedRow, seen: Sighting): ObservedRow => ({
  ...row,
  title: seen.title ?? row.title,
  directory: seen.isChild ? (row.directory ?? seen.directory) : (seen.directory ?? row.directory),
  startedAt: new Date(Math.min(row.startedAt.getTime(), seen.startedAt)),
  lastActiveAt: new Date(Math.max(row.lastActiveAt.getTime(), seen.lastActiveAt)),
});

async function updateSession({ db }: Tx, before: ObservedRow, row: ObservedRow) {
  const { id, title, directory, startedAt, lastActiveAt, homeTaskId } = row;
  await db
    .update(observedSessions)
    .set({ title, directory, startedAt, lastActiveAt })
    .where(eq(observedSessions.id, id));
  if (!homeTaskId) return;
  await db
    .update(tasks)
    .set({
      // A title that a person gave it stays.
      title: sql`case when ${hasTitleOf(before)} then ${titleOf(row)} else ${tasks.title} end`,
      createdAt: startedAt,
      updatedAt: lastActiveAt,
      enteredStepAt: lastActiveAt,
      revision: sql`${tasks.revision} + 1`,
    })
    .where(and(eq(tasks.id, homeTaskId), eq(tasks.observed, true)));
}

/**
 * Makes each session's home task: the observed task that stands for it unless it is linked to another. The task is put
 * in the start step without running entry actions, and its workspace has no folder until someone continues it here.
 */
export async function addHomeTasks({ db }: Tx, projectId: string, rows: ObservedRow[]) {
  if (rows.length === 0) return;
  const workflow = await findWorkflow(db, projectId, undefined);
  const step = only(workflow.steps.slice(startIndex(workflow)));
  const made = rows.map((row) => {
    const id = newId('task');
    row.taskId = id;
    row.homeTaskId = id;
    return {
      id,
      projectId,
      title: titleOf(row),
      prompt: '',
      agentId: row.client,
      observed: true,
      workflowId: workflow.id,
      stepId: step.id,
      state: 'in_progress' as const,
      workspaceId: newId('workspace'),
      createdAt: row.startedAt,
      updatedAt: row.lastActiveAt,
      enteredStepAt: row.lastActiveAt,
    };
  });
  const folders = made.map(({ id, title, workspaceId }) => ({
    id: workspaceId,
    projectId,
    branch: branchName(title, id),
  }));
  await insertMany(db, workspaces, folders);
  await insertMany(db, tasks, made);
}
