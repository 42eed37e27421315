import { and, eq, ne } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { isWithin } from '@/domain/paths';
import { joinPhrases, phrase } from '@/domain/phrase';
import { isInUse, type RepositoryRemoval } from '@/domain/repository-remote';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { schedules } from '../db/schema/runs';
import { tasks } from '../db/schema/tasks';
import { workflowSources } from '../db/schema/workflow-files';
import { checkouts, repositories } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import type { RepositoryRow } from '../workspaces/repositories';

const NAMED_WORK = 20;

async function countUsers(db: Db, { id, projectId, path }: RepositoryRow): Promise<RepositoryRemoval['users']> {
  // A deleted task's checkout counts until its folder has been removed.
  const users = await db
    .select({ isArchived: tasks.archived })
    .from(checkouts)
    .leftJoin(tasks, eq(tasks.workspaceId, checkouts.workspaceId))
    .where(eq(checkouts.repositoryId, id));
  const scheduled = await db
    .select({ workspace: schedules.workspace, source: schedules.source })
    .from(schedules)
    .where(eq(schedules.projectId, projectId));
  const isSource = and(eq(workflowSources.projectId, projectId), eq(workflowSources.repository, path));
  return {
    tasks: users.length,
    archivedTasks: users.filter(({ isArchived }) => isArchived).length,
    schedules: scheduled.filter(({ workspace, source }) => (source ? source.root === path : isWithin(path, workspace)))
      .length,
    syncsWorkflows: (await db.$count(workflowSources, isSource)) > 0,
  };
}

export async function planRemoval(db: Db, host: Host, row: RepositoryRow): Promise<RepositoryRemoval> {
  const { id, path } = row;
  const users = await countUsers(db, row);
  if (!host.remotes.isClone(path)) return { users, folder: 'personal', unpushed: [] };
  const others = await db.$count(repositories, and(eq(repositories.path, path), ne(repositories.id, id)));
  if (others > 0) return { users, folder: 'shared', unpushed: [] };
  if (!(await host.repositories.exists(path))) return { users, folder: 'deleted', unpushed: [] };
  // Where git cannot tell what would be lost, the folder stays.
  const unpushed = await host.remotes.listUnpushed(path).catch(() => [path]);
  return { users, folder: unpushed.length > 0 ? 'unpushed' : 'deleted', unpushed: unpushed.slice(0, NAMED_WORK) };
}

function refusalOf(name: string, { tasks, archivedTasks, schedules, syncsWorkflows }: RepositoryRemoval['users']) {
  const archived = archivedTasks > 0 ? phrase` (${archivedTasks} archived)` : '';
  const reasons = [
    tasks === 1 && phrase`It has 1 task${archived} to delete.`,
    tasks > 1 && phrase`It has ${tasks} tasks${archived} to delete.`,
    schedules === 1 && phrase`It has 1 schedule to delete.`,
    schedules > 1 && phrase`It has ${schedules} schedules to delete.`,
    syncsWorkflows && phrase`Workflows are synced from it; remove that source.`,
  ];
  return new AppError('conflict', joinPhrases([phrase`${name} is in use, so it was not removed.`, ...reasons]));
}

/** The row's lock keeps a new task out until this commits. Its checks go with it. */
export async function unregisterRepository(tx: Tx, row: RepositoryRow, removal: RepositoryRemoval) {
  await tx.db.select().from(repositories).where(eq(repositories.id, row.id)).for('update');
  const users = await countUsers(tx.db, row);
  if (isInUse({ ...removal, users })) throw refusalOf(row.name, users);
  await tx.db.delete(repositories).where(eq(repositories.id, row.id));
  tx.emit(projectStream(row.projectId), { type: 'repository.deleted', repositoryId: row.id });
}
