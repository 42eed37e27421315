import { basename, normalize } from 'node:path';
import { and, asc, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { type Actor, type Person, requireRole } from '@/domain/access';
import { AppError, atField } from '@/domain/error';
import { branchOfRef, type Source } from '@/domain/git-state';
import { isWithin } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import { changeVariables, withoutSecret } from '@/domain/repository-variables';
import type { RepositorySettingsInput } from '@/domain/workspace-input';
import type { Host } from '@/host/host';
import { type Db, only } from '../db/database';
import { repositories } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { requireTrustedChannel } from '../team/projects';

const LISTED_BRANCHES = 100;

interface Deps {
  db: Db;
  host: Host;
  /** Without it, only the branches that are known already can be named. */
  fetcher?: {
    fetchBriefly(person: Person, repositoryId: string): Promise<unknown>;
    fetchIfDue(repository: Pick<RepositoryRow, 'id' | 'lastFetch'>): void;
  };
}

export type RepositoryRow = typeof repositories.$inferSelect;

export const repositoryView = ({ projectId: _, fetchedDigest: _digest, variables, ...repository }: RepositoryRow) => ({
  ...repository,
  variables: variables.map(withoutSecret),
});

export async function listRepositories(db: Db, projectId: string) {
  const rows = await db
    .select()
    .from(repositories)
    .where(eq(repositories.projectId, projectId))
    .orderBy(asc(repositories.name));
  return rows.map(repositoryView);
}

export async function findRepositoryRow(db: Db, projectId: string, id: string) {
  const [row] = await db
    .select()
    .from(repositories)
    .where(and(eq(repositories.projectId, projectId), eq(repositories.id, id)));
  if (!row) throw new AppError('not_found', phrase`There is no repository ${id}.`);
  return row;
}

export const findRepository = async (db: Db, projectId: string, id: string) =>
  repositoryView(await findRepositoryRow(db, projectId, id));

/** Writes and publishes. Returns undefined if the repository has been removed. */
export async function updateRepository(tx: Tx, id: string, fields: Partial<RepositoryRow>) {
  const [row] = await tx.db.update(repositories).set(fields).where(eq(repositories.id, id)).returning();
  if (row) tx.emit(projectStream(row.projectId), { type: 'repository.put', repository: repositoryView(row) });
  return row;
}

/** A member may use a registered repository, or a folder of one. Only an owner may point at any other folder of the server. */
export async function locateAdmitted(deps: Deps, actor: Actor, path: string) {
  const registered = (await listRepositories(deps.db, actor.projectId)).map((repository) => repository.path);
  const isInside = registered.some((root) => isWithin(root, normalize(path)));
  requireRole(actor, isInside ? 'member' : 'owner');
  const found = await deps.host.repositories.locate(path);
  // A link or a nested repository can lead out of a registered one.
  if (!registered.includes(found.root)) requireRole(actor, 'owner');
  return found;
}

/** A branch that was pushed since the last fetch is not known here yet. */
async function resolveNamedBase({ db, host, fetcher }: Deps, person: Person, root: string, name?: string) {
  return host.repositories.resolveBase(root, name).catch(async (error) => {
    const known = (await listRepositories(db, person.projectId)).find(({ path }) => path === root);
    if (!known?.remoteUrl || !fetcher) throw error;
    await fetcher.fetchBriefly(person, known.id);
    return host.repositories.resolveBase(root, name);
  });
}

/** The commit that a task on that base would start from, as far as is known without a fetch. */
export const knownStartOf = async (host: Host, { root, baseRef }: Source) =>
  (await host.remotes.baseTip(root, baseRef))?.commit ?? baseRef;

async function resolveSource(deps: Deps, actor: Actor, path: string, baseBranch?: string): Promise<Source> {
  const { root, subfolder } = await locateAdmitted(deps, actor, path);
  requireRole(actor, 'member');
  const source = { root, baseRef: await resolveNamedBase(deps, actor, root, baseBranch) };
  if (!subfolder) return source;
  const isTracked = await deps.host.repositories.hasFolder(root, await knownStartOf(deps.host, source), subfolder);
  return isTracked ? { ...source, subfolder } : { ...source, untrackedFolder: subfolder };
}

export async function inspectRepository(deps: Deps, actor: Actor, path: string) {
  const { db, host, fetcher } = deps;
  const { root, baseRef, subfolder = null, untrackedFolder = null } = await resolveSource(deps, actor, path);
  // Someone is about to start a task there. They hear of the fetch, and ask again.
  const known = (await listRepositories(db, actor.projectId)).find((repository) => repository.path === root);
  if (known?.remoteUrl) fetcher?.fetchIfDue(known);
  return {
    root,
    subfolder,
    untrackedFolder,
    currentBranch: branchOfRef(baseRef),
    branches: await host.repositories.recentBranches(root, LISTED_BRANCHES),
    remoteBranches: await host.remotes.recentBranches(root, LISTED_BRANCHES),
  };
}

/** Asks git about the repositories that a new task names. */
export async function resolveSources(deps: Deps, actor: Actor, named: { path: string; baseBranch?: string }[]) {
  const sources = new Map<string, Source>();
  for (const [index, { path, baseBranch }] of named.entries()) {
    const source = await resolveSource(deps, actor, path, baseBranch).catch((error) => {
      const isBadInput = error instanceof AppError && error.code === 'validation';
      throw isBadInput ? atField(`repositories.${index}`, error) : error;
    });
    const earlier = sources.get(source.root);
    // Work in two folders of one repository starts at its top.
    const isShared = earlier !== undefined && earlier.subfolder !== source.subfolder;
    sources.set(source.root, isShared ? { ...source, subfolder: undefined } : source);
  }
  return [...sources.values()];
}

/** Registers the repository if it is new, and stores the settings that are given. */
export async function registerRepository(
  tx: Tx,
  projectId: string,
  path: string,
  settings?: Partial<Omit<RepositoryRow, 'id' | 'projectId' | 'name' | 'path'>>,
) {
  const id = newId('repo');
  const repository = await tx.db
    .insert(repositories)
    .values({ checksIn: 'clean', ...settings, id, projectId, path, name: basename(path) })
    .onConflictDoUpdate({ target: [repositories.projectId, repositories.path], set: { ...settings, path } })
    .returning()
    .then((rows) => repositoryView(only(rows)));
  if (settings || repository.id === id) {
    tx.emit(projectStream(projectId), { type: 'repository.put', repository });
    tx.raise('repository_saved', { repositoryId: repository.id });
  }
  return repository;
}

export async function saveRepository(
  { log, host }: { log: EventLog; host: Host },
  actor: Actor,
  input: RepositorySettingsInput,
) {
  requireRole(actor, 'owner');
  const { path, setVariables = [], unsetVariables = [], ...settings } = input;
  const { root } = await host.repositories.locate(path);
  return log.commit(async (tx) => {
    const changesVariables = setVariables.length + unsetVariables.length > 0;
    // To unprotect a path is as good as to resolve its findings, and a variable can change what a check runs.
    const weakensProof = settings.protectedPaths || settings.testPaths || settings.checksIn === 'workspace';
    if (weakensProof || changesVariables) await requireTrustedChannel(tx.db, actor.projectId, actor.channel);
    const repository = await registerRepository(tx, actor.projectId, root, settings);
    if (!changesVariables) return repository;

    // The write above holds the row's lock.
    const stored = only(await tx.db.select().from(repositories).where(eq(repositories.id, repository.id)));
    const variables = changeVariables(stored.variables, setVariables, unsetVariables);
    return registerRepository(tx, actor.projectId, root, { variables });
  });
}
