import { and, asc, eq, getTableColumns } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import type { Forge } from '@/domain/forge';
import { phrase } from '@/domain/phrase';
import type { Db } from '../db/database';
import { forges, personalForgeTokens } from '../db/schema/forges';
import { pollFailures } from '../db/schema/poll-failures';
import { repositories } from '../db/schema/workspaces';
import type { Tx } from '../live/event-log';
import { projectStream } from '../live/stream';

export type ForgeRow = typeof forges.$inferSelect;

const noSuchForge = () => new AppError('not_found', phrase`This project has no such forge. It may have been removed.`);

export const readForgeRows = (db: Db, projectId: string) =>
  db.select().from(forges).where(eq(forges.projectId, projectId)).orderBy(asc(forges.createdAt), asc(forges.url));

export async function readForgeRow(db: Db, projectId: string, forgeId: string) {
  const [row] = await db
    .select()
    .from(forges)
    .where(and(eq(forges.projectId, projectId), eq(forges.id, forgeId)));
  if (!row) throw noSuchForge();
  return row;
}

export const isPersonalToken = (forgeId: string, userId: string) =>
  and(eq(personalForgeTokens.forgeId, forgeId), eq(personalForgeTokens.userId, userId));

export async function listForges(db: Db, projectId: string): Promise<Forge[]> {
  const rows = await readForgeRows(db, projectId);
  if (rows.length === 0) return [];
  const tokens = await db
    .select()
    .from(personalForgeTokens)
    .where(eq(personalForgeTokens.projectId, projectId))
    .orderBy(asc(personalForgeTokens.login));
  const failures = await db
    .select({ ...getTableColumns(pollFailures), path: repositories.forgePath })
    .from(pollFailures)
    .innerJoin(
      repositories,
      and(eq(repositories.id, pollFailures.repositoryId), eq(repositories.forgeId, pollFailures.forgeId)),
    )
    .where(eq(pollFailures.projectId, projectId))
    .orderBy(asc(pollFailures.repositoryId));
  return rows.map(({ id, kind, url, login, problem }) => ({
    id,
    kind,
    url,
    login,
    problem,
    personalTokens: tokens
      .filter(({ forgeId }) => forgeId === id)
      .map((token) => ({ userId: token.userId, login: token.login, problem: token.problem })),
    pollFailures: failures
      .filter(({ forgeId }) => forgeId === id)
      .map(({ repositoryId, path, message }) => ({ repositoryId, path: path ?? '', message })),
  }));
}

export async function readForge(db: Db, projectId: string, forgeId: string) {
  const forge = (await listForges(db, projectId)).find(({ id }) => id === forgeId);
  if (!forge) throw noSuchForge();
  return forge;
}

/** The project's row is the lock for its forges and their tokens. Take it before changing them. */
export async function publishForges(tx: Tx, projectId: string) {
  tx.emit(projectStream(projectId), { type: 'forges.put', forges: await listForges(tx.db, projectId) });
}
