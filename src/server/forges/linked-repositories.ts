import { eq, type SQL } from 'drizzle-orm';
import type { ForgeLink } from '@/domain/forge';
import type { Db } from '../db/database';
import { repositories } from '../db/schema/workspaces';

export interface LinkedRepository extends ForgeLink {
  projectId: string;
  repositoryId: string;
}

async function readLinked(db: Db, where: SQL): Promise<LinkedRepository[]> {
  const { id, projectId, forgeId, forgePath } = repositories;
  const rows = await db
    .select({ repositoryId: id, projectId, forgeId, path: forgePath })
    .from(repositories)
    .where(where);
  return rows.flatMap((row) => (row.forgeId && row.path ? [{ ...row, forgeId: row.forgeId, path: row.path }] : []));
}

export const repositoriesOn = (db: Db, forgeId: string) => readLinked(db, eq(repositories.forgeId, forgeId));

export const findLinkedRepository = async (db: Db, repositoryId: string) =>
  (await readLinked(db, eq(repositories.id, repositoryId))).at(0);
