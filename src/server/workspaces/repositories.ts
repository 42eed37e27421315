import { basename } from 'node:path';
import { asc, eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { Repository } from '@/domain/live';
import type { RepositorySettingsInput } from '@/domain/workspace-input';
import { type Db, only } from '../db/database';
import { newId } from '../db/id';
import { repositories } from '../db/schema/workspaces';
import { branchOfRef, recentBranches, repositoryRoot, resolveBase, type Source } from '../git/repository';
import type { EventLog, Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { requireTrustedChannel } from '../team/projects';

const LISTED_BRANCHES = 100;

const repositoryView = ({ projectId: _, ...repository }: typeof repositories.$inferSelect): Repository => repository;

export async function listRepositories(db: Db, projectId: string) {
  const rows = await db
    .select()
    .from(repositories)
    .where(eq(repositories.projectId, projectId))
    .orderBy(asc(repositories.name));
  return rows.map(repositoryView);
}

export async function findRepository(db: Db, projectId: string, id: string) {
  const repository = (await listRepositories(db, projectId)).find((candidate) => candidate.id === id);
  if (!repository) throw new AppError('not_found', `There is no repository ${id}.`);
  return repository;
}

/** A member may use a registered repository. Only an owner may point at any other folder of the server. */
async function admittedRoot(db: Db, actor: Actor, path: string) {
  const isRegistered = (await listRepositories(db, actor.projectId)).some((repository) => repository.path === path);
  requireRole(actor, isRegistered ? 'member' : 'owner');
  return repositoryRoot(path);
}

export async function inspectRepository(db: Db, actor: Actor, path: string) {
  const root = await admittedRoot(db, actor, path);
  return {
    root,
    currentBranch: branchOfRef(await resolveBase(root)),
    branches: await recentBranches(root, LISTED_BRANCHES),
  };
}

/** Asks git about the repositories that a new task names. */
export async function resolveSources(db: Db, actor: Actor, named: { path: string; baseBranch?: string }[]) {
  const sources = new Map<string, Source>();
  for (const { path, baseBranch } of named) {
    const root = await admittedRoot(db, actor, path);
    sources.set(root, { root, baseRef: await resolveBase(root, baseBranch) });
  }
  return [...sources.values()];
}

/** Registers the repository if it is new, and stores the settings that are given. */
export async function registerRepository(
  tx: Tx,
  projectId: string,
  path: string,
  settings?: Omit<RepositorySettingsInput, 'path'>,
) {
  const id = newId('repo');
  const repository = await tx.db
    .insert(repositories)
    .values({ ...settings, id, projectId, path, name: basename(path) })
    .onConflictDoUpdate({ target: [repositories.projectId, repositories.path], set: { ...settings, path } })
    .returning()
    .then((rows) => repositoryView(only(rows)));
  if (settings || repository.id === id) tx.emit(projectStream(projectId), { type: 'repository.put', repository });
  return repository;
}

export async function saveRepository(log: EventLog, actor: Actor, { path, ...settings }: RepositorySettingsInput) {
  requireRole(actor, 'owner');
  const root = await repositoryRoot(path);
  return log.commit(async (tx) => {
    // To unprotect a path is as good as to resolve its findings.
    if (settings.protectedPaths) await requireTrustedChannel(tx.db, actor.projectId, actor.channel);
    return registerRepository(tx, actor.projectId, root, settings);
  });
}
