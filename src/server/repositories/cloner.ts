import { type Clock, within } from '@/common/clock';
import type { KeyedQueue } from '@/common/keyed-queue';
import type { Person } from '@/domain/access';
import { AppError, messageOf, shuttingDown } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { keyOfRemote, type RemoteAddress } from '@/domain/remote-address';
import type { CloneProgress, CloneState } from '@/domain/repository-remote';
import type { Host } from '@/host/host';
import { withoutQuery } from '../db/failure';
import type { Forges } from '../forges/forges';
import type { EventLog } from '../live/event-log';
import type { Fetcher } from '../workspaces/fetcher';
import { listRepositories, registerRepository, updateRepository } from '../workspaces/repositories';
import { CloneJob } from './clone-job';

/** Short enough that a proxy does not cut the request off. */
const FOLLOW_WAIT_MS = 30_000;
/** How many clones that are over can still be asked about. */
const REMEMBERED = 100;

export interface ClonerDeps {
  log: EventLog;
  host: Host;
  clock: Clock;
  forges: Forges;
  fetcher: Fetcher;
}

/** Clones repositories into the data folder, and registers them. Its callers have checked the role. */
export class Cloner {
  private readonly jobs = new Map<string, CloneJob>();
  private isClosed = false;

  constructor(
    private readonly deps: ClonerDeps,
    /** By folder, so that a clone is not made while it is being deleted. */
    private readonly folders: KeyedQueue,
  ) {}

  /** Joins the project's clone of that address, if one is under way. */
  begin(person: Person, address: RemoteAddress) {
    if (this.isClosed) throw shuttingDown();
    const all = [...this.jobs.values()];
    const running = all.filter(({ clone }) => clone.status === 'running');
    const same = running.find(
      ({ projectId, key, abort }) => projectId === person.projectId && key === address.key && !abort.signal.aborted,
    );
    if (same) return same;

    for (const old of all.filter((job) => !running.includes(job)).slice(0, -REMEMBERED)) this.jobs.delete(old.clone.id);
    const job = new CloneJob(person.projectId, address.key, (started) => this.run(started, person, address));
    this.jobs.set(job.clone.id, job);
    return job;
  }

  async follow(projectId: string, cloneId: string, after: number) {
    const job = this.find(projectId, cloneId);
    const { status, revision } = job.clone;
    if (status === 'running' && revision <= after) await within(this.deps.clock, FOLLOW_WAIT_MS, job.changed, () => {});
    return job.clone;
  }

  /** Resolves once its files are gone. One that was done by then stays done. */
  cancel(projectId: string, cloneId: string) {
    const job = this.find(projectId, cloneId);
    job.abort.abort();
    return job.ended;
  }

  async close() {
    this.isClosed = true;
    for (const job of this.jobs.values()) job.abort.abort();
    await Promise.all([...this.jobs.values()].map(({ ended }) => ended));
  }

  private find(projectId: string, cloneId: string) {
    const job = this.jobs.get(cloneId);
    if (job?.projectId === projectId) return job;
    throw new AppError('not_found', phrase`That clone ended when the server was restarted. Add the repository again.`);
  }

  private async run(job: CloneJob, person: Person, address: RemoteAddress): Promise<CloneState> {
    const { signal } = job.abort;
    const path = this.deps.host.remotes.clonePath(person.projectId, address);
    try {
      return await this.folders.runUnlessAborted(path, signal, () => this.findOrClone(job, person, address, path));
    } catch (error) {
      if (signal.aborted && !this.isClosed) return { status: 'cancelled' };
      const detail = this.isClosed ? 'The server was stopped. Add it again.' : messageOf(withoutQuery(error));
      return { status: 'failed', problem: { cause: 'other', detail } };
    }
  }

  /** The project's repositories with that remote, however its address is spelt. */
  private async listKnown(projectId: string, { url, key }: RemoteAddress) {
    const link = await this.deps.forges.locate(projectId, url);
    return (await listRepositories(this.deps.log.db, projectId)).filter(
      ({ remoteUrl, forgeId, forgePath }) =>
        (remoteUrl && keyOfRemote(remoteUrl) === key) || (link?.forgeId === forgeId && link.path === forgePath),
    );
  }

  private async findOrClone(job: CloneJob, person: Person, address: RemoteAddress, path: string): Promise<CloneState> {
    const { log, host, forges, fetcher } = this.deps;
    const { projectId } = person;
    const known = await this.listKnown(projectId, address);
    for (const repository of known) {
      if (await host.repositories.exists(repository.path)) return { status: 'done', repositoryId: repository.id };
    }

    // A clone is left over after a crash just before it was registered, and after a removal that spared its work.
    const isLeftOver = await host.repositories.exists(path);
    const credentials = await forges.gitCredentials(person);
    const access = { projectId, credentials, isUnattended: false, signal: job.abort.signal };
    const onProgress = (progress: CloneProgress) => job.report({ status: 'running', ...progress });
    const problem = await host.remotes.clone(address, access, onProgress);
    if (problem) return { status: 'failed', problem };

    // One whose folder is gone, as after a backup was restored, keeps its settings, checks and tasks.
    const lost = known.find(({ isClone }) => isClone);
    const repository = await log.commit(async (tx) => {
      if (lost) await updateRepository(tx, lost.id, { path });
      const now = tx.now.toISOString();
      const lastFetch = isLeftOver ? null : { triedAt: now, succeededAt: now, problem: null, failures: 0 };
      return registerRepository(tx, projectId, path, { isClone: true, remoteUrl: address.url, lastFetch });
    });
    await fetcher.link(repository.id);
    fetcher.fetchIfDue(repository);
    return { status: 'done', repositoryId: repository.id };
  }
}
