import { eq } from 'drizzle-orm';
import type { Logger } from 'pino';
import { type Clock, within } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { RepeatingWork } from '@/common/repeating-work';
import { AppError, messageOf, shuttingDown } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { describeRemoteProblem, type RemoteProblem, remoteProblemPhrase } from '@/domain/repository-remote';
import type { Host } from '@/host/host';
import { repositories } from '../db/schema/workspaces';
import type { Forges, ForgeUser } from '../forges/forges';
import type { EventLog } from '../live/event-log';
import { FETCH_INTERVAL_MS, isFetchDue, listFollowedRepositories, listRefsInUse, waitsForPerson } from './due-fetches';
import { findRepositoryRow, type RepositoryRow, updateRepository } from './repositories';
import { renewLink } from './repository-link';

export const BRIEF_WAIT_MS = 10_000;

interface FetcherDeps {
  log: EventLog;
  host: Host;
  forges: Forges;
  clock: Clock;
  logger: Logger;
}

interface FetchRequest extends ForgeUser {
  /** Nobody asked for it, so it must not make anyone touch a key or type a password. */
  isUnattended: boolean;
}

type Outcome = Awaited<ReturnType<Host['remotes']['fetch']>>;
type Problems = Outcome['problems'];

/** Keeps repositories' remote branches current. It raises `repository_fetched` when one has moved. */
export class Fetcher {
  /** By folder, which two projects may share. */
  private readonly fetches = new KeyedQueue();
  /** By repository. Apart from the fetches, so that no link waits for a remote that hangs. */
  private readonly links = new KeyedQueue();
  private readonly running = new Map<string, AbortController>();
  private readonly background = new Set<Promise<unknown>>();
  private readonly rounds: RepeatingWork;

  constructor(private readonly deps: FetcherDeps) {
    const { log, clock } = deps;
    this.rounds = new RepeatingWork(clock, FETCH_INTERVAL_MS, async () =>
      this.inBackground(() => this.fetchFollowed()),
    );
    log.after('repository_saved', ({ repositoryId }) => this.inBackground(() => this.link(repositoryId)));
    log.after('forges_changed', ({ projectId }) => this.inBackground(() => this.linkAll(projectId)));
    log.after('forge_poll_due', ({ repositoryId }) => this.fetchUnattended(repositoryId));
  }

  /**
   * Resolves once a fetch that began after this call is over, with why it failed if it did. Without a person, a remote
   * that last wanted a password or a key is not asked again, and that problem is returned.
   */
  async fetch({ projectId, userId }: ForgeUser, repositoryId: string): Promise<{ problem: string | null }> {
    const [first] = await this.request({ projectId, userId, isUnattended: userId === null }, repositoryId);
    return { problem: first ? describeRemoteProblem(first.problem) : null };
  }

  /**
   * For a task that is about to start, which waits only a moment: the fetch itself goes on. Returns why the repository,
   * or only that remote of it, was not fetched by then.
   */
  async fetchBriefly({ projectId, userId }: ForgeUser, repositoryId: string, remote?: string) {
    const fetching = this.request({ projectId, userId, isUnattended: false }, repositoryId);
    const problems = await within(this.deps.clock, BRIEF_WAIT_MS, fetching, () => null);
    if (!problems) return `The fetch took more than ${BRIEF_WAIT_MS / 1000} seconds.`;
    const own = problems.find((found) => !remote || !found.remote || found.remote === remote);
    return own ? describeRemoteProblem(own.problem) : null;
  }

  /** Fetches in the background, unless that was done a moment ago or is pausing after a failure. */
  fetchIfDue({ id, lastFetch }: Pick<RepositoryRow, 'id' | 'lastFetch'>) {
    if (isFetchDue(lastFetch, this.deps.clock.now()) && !this.running.has(id)) this.fetchUnattended(id);
  }

  /** Fetches a ref such as `refs/pull/7/head` from the repository's forge, and returns its commit. */
  async fetchRef(user: ForgeUser, repositoryId: string, ref: string): Promise<string> {
    const { log, host } = this.deps;
    const { path, name } = await findRepositoryRow(log.db, user.projectId, repositoryId);
    const request = { ...user, isUnattended: user.userId === null };
    const result = await this.fetches.run(path, () =>
      this.withAccess(request, repositoryId, (access) => host.remotes.fetchRef(path, ref, access)),
    );
    if ('commit' in result) return result.commit;
    const code = result.problem.cause === 'not_found' ? 'not_found' : 'unavailable';
    throw new AppError(code, phrase`${ref} of ${name} could not be fetched. ${remoteProblemPhrase(result.problem)}`);
  }

  /** Where a fetch puts that branch of the repository's forge, such as `refs/remotes/origin/main`. It need not exist. */
  async remoteRefOf(projectId: string, repositoryId: string, branch: string) {
    const { path, name } = await findRepositoryRow(this.deps.log.db, projectId, repositoryId);
    const remote = await this.deps.host.remotes.main(path);
    if (!remote) throw new AppError('precondition', phrase`${name} has no remote. Add one with "git remote add".`);
    return `refs/remotes/${remote.name}/${branch}`;
  }

  /** Finds the repository's remote and its forge anew. */
  link(repositoryId: string) {
    return this.links.run(repositoryId, () => renewLink(this.deps, repositoryId));
  }

  /** Ends the repository's fetch, and keeps git out of its folder while `work` runs. */
  withoutFetches<Result>({ id, path }: Pick<RepositoryRow, 'id' | 'path'>, work: () => Promise<Result>) {
    this.running.get(id)?.abort(new AppError('conflict', phrase`The repository is being removed.`));
    return this.fetches.run(path, work);
  }

  start() {
    this.inBackground(() => this.linkAll());
    this.rounds.start();
  }

  async drain() {
    await this.rounds.drain();
    while (this.background.size > 0) await Promise.all(this.background);
    await Promise.all([this.fetches.drain(), this.links.drain()]);
  }

  async close() {
    void this.rounds.close();
    for (const fetch of this.running.values()) fetch.abort(shuttingDown());
    await this.drain();
  }

  private inBackground(work: () => Promise<unknown>) {
    if (this.rounds.isClosed) return;
    const done: Promise<unknown> = work()
      .catch((error) => {
        if (!this.rounds.isClosed) this.deps.logger.warn({ err: error }, 'A repository could not be fetched or linked');
      })
      .finally(() => this.background.delete(done));
    this.background.add(done);
  }

  private async linkAll(projectId?: string) {
    const rows = await this.deps.log.db
      .select({ id: repositories.id })
      .from(repositories)
      .where(projectId ? eq(repositories.projectId, projectId) : undefined);
    for (const { id } of rows) {
      if (this.rounds.isClosed) return;
      await this.link(id).catch((error) => this.deps.logger.warn({ err: error, id }, 'A repository was not linked'));
    }
  }

  private async fetchFollowed() {
    for (const repository of await listFollowedRepositories(this.deps.log.db)) this.fetchIfDue(repository);
  }

  private fetchUnattended(repositoryId: string) {
    this.inBackground(async () => {
      const [row] = await this.deps.log.db.select().from(repositories).where(eq(repositories.id, repositoryId));
      if (row) await this.request({ projectId: row.projectId, userId: null, isUnattended: true }, repositoryId);
    });
  }

  private async request(request: FetchRequest, repositoryId: string) {
    const { path } = await findRepositoryRow(this.deps.log.db, request.projectId, repositoryId);
    const name = `${repositoryId} ${request.userId} ${request.isUnattended}`;
    return this.fetches.runOrJoin(path, () => this.fetchNow(request, repositoryId), name);
  }

  private async fetchNow(request: FetchRequest, repositoryId: string): Promise<Problems> {
    const { log, host } = this.deps;
    if (this.rounds.isClosed) throw shuttingDown();
    const row = await this.link(repositoryId);
    if (!row?.remoteUrl) return [];
    const last = row.lastFetch;
    if (request.isUnattended && last?.problem && waitsForPerson(last)) return [{ remote: null, problem: last.problem }];
    if (!(await host.repositories.exists(row.path))) return this.storeFailure(row, 'folder_missing', '');

    const refs = await listRefsInUse(log.db, repositoryId);
    return this.withAccess(request, repositoryId, (access) =>
      host.remotes.fetch(row.path, refs, access).then(
        (outcome) => this.store(row, outcome.problems, outcome.digests),
        (error) => {
          access.signal.throwIfAborted();
          return this.storeFailure(row, 'other', messageOf(error));
        },
      ),
    );
  }

  private async withAccess<Result>(
    { projectId, userId, isUnattended }: FetchRequest,
    repositoryId: string,
    work: (access: Parameters<Host['remotes']['fetch']>[2]) => Promise<Result>,
  ) {
    if (this.rounds.isClosed) throw shuttingDown();
    const abort = new AbortController();
    this.running.set(repositoryId, abort);
    try {
      const credentials = await this.deps.forges.gitCredentials({ projectId, userId });
      return await work({ projectId, credentials, isUnattended, signal: abort.signal });
    } finally {
      this.running.delete(repositoryId);
    }
  }

  private storeFailure(row: RepositoryRow, cause: RemoteProblem['cause'], detail: string) {
    return this.store(row, [{ remote: null, problem: { cause, detail } }], null);
  }

  private async store(row: RepositoryRow, problems: Problems, digests: Outcome['digests'] | null) {
    const { id: repositoryId, projectId, lastFetch: last, fetchedDigest } = row;
    const problem = problems[0]?.problem ?? null;
    await this.deps.log.commit(async (tx) => {
      const triedAt = tx.now.toISOString();
      const lastFetch = problem
        ? { triedAt, succeededAt: last?.succeededAt ?? null, problem, failures: (last?.failures ?? 0) + 1 }
        : { triedAt, succeededAt: triedAt, problem, failures: 0 };
      const isStored = await updateRepository(tx, repositoryId, { lastFetch, fetchedDigest: digests?.after });
      // Compared with the last fetch, since a person or an agent may have fetched in between.
      const hasMoved = digests && digests.after !== (fetchedDigest ?? digests.before);
      if (isStored && hasMoved) tx.raise('repository_fetched', { projectId, repositoryId });
    });
    return problems;
  }
}
