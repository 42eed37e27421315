import type { Db } from '../db/database';
import { newId } from '../db/id';
import { members, projects, users } from '../db/schema/team';
import type { Tx } from '../live/event-log';

export async function createProject(tx: Tx, name: string, ownerId: string) {
  const projectId = newId('project');
  await tx.db.insert(projects).values({ id: projectId, name, createdAt: tx.now });
  await tx.db.insert(members).values({ projectId, userId: ownerId, role: 'owner' });
  tx.raise('project_created', { projectId });
  return projectId;
}

const isEmpty = async (db: Db) => (await db.select().from(projects).limit(1)).length === 0;

/** The owner exists before anyone has opened a browser, so that the CLI works at once. */
export async function ensureDefaultProject(tx: Tx) {
  if (!(await isEmpty(tx.db))) return;
  const ownerId = newId('user');
  await tx.db.insert(users).values({ id: ownerId, name: 'Owner', createdAt: tx.now });
  await createProject(tx, 'Default', ownerId);
}
