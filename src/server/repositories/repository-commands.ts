import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, hasRole, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { ForgeLink } from '@/domain/forge';
import { phrase } from '@/domain/phrase';
import { parseRemoteAddress } from '@/domain/remote-address';
import type { Repository } from '@/domain/repository';
import type { ForgeSearchInput, RemoveRepositoryInput } from '@/domain/repository-input';
import { isInUse, type RepositoryRemoval, remoteProblemPhrase } from '@/domain/repository-remote';
import { readForgeRow } from '../forges/forge-rows';
import { commitOnce, earlierResult } from '../live/request-key';
import { requireTrustedChannel } from '../team/projects';
import { findRepository, findRepositoryRow, listRepositories, saveRepository } from '../workspaces/repositories';
import { Cloner, type ClonerDeps } from './cloner';
import { planRemoval, unregisterRepository } from './removal';

const LISTED_ON_FORGE = 50;

type Removed = RepositoryRemoval & { name: string; path: string };

/** Not the address that the forge names, which behind a proxy may be one that its token is not sent to. */
const cloneUrlOn = (forge: { url: string }, path: string) => `${forge.url}/${path}.git`;

/**
 * Adding, finding and removing repositories. Only an owner adds one: a clone reads whatever the server's keys and the
 * project's tokens can, and every member's agent then sees it.
 */
export class RepositoryCommands {
  private readonly folders = new KeyedQueue();
  private readonly cloner: Cloner;

  constructor(private readonly deps: ClonerDeps) {
    this.cloner = new Cloner(deps, this.folders);
  }

  list(actor: Actor) {
    requireRole(actor, 'viewer');
    return listRepositories(this.deps.log.db, actor.projectId);
  }

  browse(actor: Actor, path: string) {
    requireRole(actor, 'owner');
    return this.deps.host.remotes.browse(path);
  }

  async searchForge(actor: Actor, { forgeId, search }: ForgeSearchInput) {
    requireRole(actor, 'owner');
    const { log, forges } = this.deps;
    const forge = await readForgeRow(log.db, actor.projectId, forgeId);
    const filter = { search: search.trim(), limit: LISTED_ON_FORGE + 1 };
    const found = await forges.call(actor, forgeId, (client) => client.listRepositories(filter));
    const added = (await this.list(actor)).filter((repository) => repository.forgeId === forgeId);
    return {
      repositories: found.slice(0, LISTED_ON_FORGE).map(({ path, description, isPrivate }) => ({
        path,
        description,
        isPrivate,
        url: cloneUrlOn(forge, path),
        isAdded: added.some(({ forgePath }) => forgePath === path.toLowerCase()),
      })),
      hasMore: found.length > LISTED_ON_FORGE,
    };
  }

  /** Adding it again changes nothing. */
  async addFolder(actor: Actor, path: string): Promise<Repository> {
    requireRole(actor, 'owner');
    const { id } = await saveRepository(this.deps, actor, { path });
    await this.deps.fetcher.link(id);
    return findRepository(this.deps.log.db, actor.projectId, id);
  }

  /** Begins a clone, to be followed. For an address that the project has already, it ends with that repository. */
  clone(actor: Actor, url: string) {
    requireRole(actor, 'owner');
    return this.cloner.begin(actor, parseRemoteAddress(url)).clone;
  }

  /** The clone once it has changed since that revision, or as it stands after a while. */
  followClone(actor: Actor, cloneId: string, after: number) {
    requireRole(actor, 'owner');
    return this.cloner.follow(actor.projectId, cloneId, after);
  }

  cancelClone(actor: Actor, cloneId: string) {
    requireRole(actor, 'owner');
    return this.cloner.cancel(actor.projectId, cloneId);
  }

  /** The project's repository of that name on a forge. If it has none, an owner's call clones it, and waits for that. */
  async ensureCloned(actor: Actor, { forgeId, path }: ForgeLink): Promise<Repository> {
    requireRole(actor, 'member');
    const { log, host } = this.deps;
    for (const known of await this.list(actor)) {
      const isThatOne = known.forgeId === forgeId && known.forgePath === path.toLowerCase();
      if (isThatOne && (await host.repositories.exists(known.path))) return known;
    }
    if (!hasRole(actor.role, 'owner')) {
      throw new AppError(
        'forbidden',
        phrase`${path} is not one of this project’s repositories. Ask an owner to add it.`,
      );
    }
    const url = cloneUrlOn(await readForgeRow(log.db, actor.projectId, forgeId), path);
    const clone = await this.cloner.begin(actor, parseRemoteAddress(url)).ended;
    if (clone.status === 'done') return findRepository(log.db, actor.projectId, clone.repositoryId);
    const why = clone.status === 'failed' ? remoteProblemPhrase(clone.problem) : phrase`The clone was cancelled.`;
    throw new AppError('precondition', phrase`${path} could not be cloned. ${why}`);
  }

  /** Returns the repository, whose `lastFetch` says how it went. */
  async fetch(actor: Actor, repositoryId: string): Promise<Repository> {
    requireRole(actor, 'member');
    await this.deps.fetcher.fetch(actor, repositoryId);
    const repository = await findRepository(this.deps.log.db, actor.projectId, repositoryId);
    if (repository.remoteUrl) return repository;
    throw new AppError(
      'precondition',
      phrase`${repository.name} has no remote to fetch. Add one with "git remote add".`,
    );
  }

  async previewRemoval(actor: Actor, repositoryId: string) {
    requireRole(actor, 'owner');
    const { log, host } = this.deps;
    return planRemoval(log.db, host, await findRepositoryRow(log.db, actor.projectId, repositoryId));
  }

  async remove(actor: Actor, input: RemoveRepositoryInput): Promise<Removed> {
    requireRole(actor, 'owner');
    const { log, host, fetcher } = this.deps;
    const { projectId, channel } = actor;
    const request = { projectId, operation: 'repository.remove', input };
    const earlier = await earlierResult<Removed>(log.db, request);
    if (earlier) return earlier;
    // Removing it and adding it again would drop its checks and its protected paths.
    await requireTrustedChannel(log.db, projectId, channel);

    const row = await findRepositoryRow(log.db, projectId, input.repositoryId);
    const { name, path } = row;
    return this.folders.run(path, async () => {
      const removal = await planRemoval(log.db, host, row);
      const removed = await commitOnce(log, request, async (tx) => {
        await unregisterRepository(tx, row, removal);
        return { ...removal, name, path };
      });
      // A crash here leaves a whole clone, which adding the repository again takes up.
      const isDeleted = removal.folder === 'deleted' && !isInUse(removal);
      await fetcher.withoutFetches(row, async () => isDeleted && host.remotes.deleteClone(path));
      return removed;
    });
  }

  close() {
    return this.cloner.close();
  }
}
