import { asc, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { type Actor, type Channel, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { ProjectSettings } from '@/domain/project-settings';
import type { SandboxSettings } from '@/domain/sandbox';
import { type Db, only } from '../db/database';
import { members, projects, users } from '../db/schema/team';
import type { EventLog, Tx } from '../live/event-log';
import { projectStream } from '../live/stream';

export async function createProject(tx: Tx, name: string, ownerId: string, sandbox: Partial<SandboxSettings> = {}) {
  const projectId = newId('project');
  await tx.db.insert(projects).values({ id: projectId, name, sandbox, createdAt: tx.now });
  await tx.db.insert(members).values({ projectId, userId: ownerId, role: 'owner' });
  tx.raise('project_created', { projectId });
  return projectId;
}

/** For a rule that spans rows, such as that names differ or that dependencies form no cycle. */
export async function lockProject(tx: Tx, projectId: string) {
  await tx.db.select().from(projects).where(eq(projects.id, projectId)).for('no key update');
}

/** For a rule that spans projects. The first project's row stands for them all. */
export async function lockServer(tx: Tx) {
  await tx.db.select().from(projects).orderBy(asc(projects.createdAt), asc(projects.id)).limit(1).for('no key update');
}

export async function readSettings(db: Db, projectId: string): Promise<ProjectSettings> {
  const { acceptsObservedChange, decidesInBrowserOnly, requiresApproval } = projects;
  return only(
    await db
      .select({ acceptsObservedChange, decidesInBrowserOnly, requiresApproval })
      .from(projects)
      .where(eq(projects.id, projectId)),
  );
}

/**
 * Call it before a sign-off, an override, an approval, or letting someone in. A project can restrict these to browsers,
 * because an agent could read the CLI's token from the data folder.
 */
export async function requireTrustedChannel(db: Db, projectId: string, channel: Channel) {
  if (channel !== 'browser' && (await readSettings(db, projectId)).decidesInBrowserOnly) {
    throw new AppError('forbidden', phrase`This project takes that decision from a browser only. Make it there.`);
  }
}

export function saveSettings(log: EventLog, actor: Actor, changes: Partial<ProjectSettings>) {
  requireRole(actor, 'owner');
  const { projectId: id } = actor;
  return log.commit(async (tx) => {
    await requireTrustedChannel(tx.db, id, actor.channel);
    await tx.db
      .update(projects)
      .set({ ...changes, id })
      .where(eq(projects.id, id));
    const settings = await readSettings(tx.db, id);
    tx.emit(projectStream(id), { type: 'settings.put', settings });
    return settings;
  });
}

const isEmpty = async (db: Db) => (await db.select().from(projects).limit(1)).length === 0;

/** The owner exists before anyone has opened a browser, so that the CLI works at once. */
export async function ensureDefaultProject(tx: Tx) {
  if (!(await isEmpty(tx.db))) return;
  const ownerId = newId('user');
  await tx.db.insert(users).values({ id: ownerId, name: 'Owner', createdAt: tx.now });
  await createProject(tx, 'Default', ownerId);
}
