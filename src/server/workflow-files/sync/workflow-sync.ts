import { eq, getTableColumns } from 'drizzle-orm';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { newId } from '@/common/id';
import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { branchOfRef } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import { storable } from '@/domain/storable';
import type { SetSourceInput } from '@/domain/workflow-file-input';
import { SYNC_MINUTES, type WorkflowSource } from '@/domain/workflow-sync';
import type { Repositories } from '@/host/host';
import { type Db, only } from '../../db/database';
import { workflowSources } from '../../db/schema/workflow-files';
import type { EventLog, Tx } from '../../live/event-log';
import { projectStream } from '../../live/stream';
import { knownAgents } from '../known-agents';
import { release, runSync } from './run-sync';

const { projectId: _project, ...sourceColumns } = getTableColumns(workflowSources);

const ofProject = (projectId: string) => eq(workflowSources.projectId, projectId);

export async function readSource(db: Db, projectId: string): Promise<WorkflowSource | null> {
  const [source] = await db.select(sourceColumns).from(workflowSources).where(ofProject(projectId));
  return source ?? null;
}

const publish = (tx: Tx, projectId: string, source: WorkflowSource | null) =>
  tx.emit(projectStream(projectId), { type: 'workflow_source.put', source });

/** Keeps workflows in step with a repository. All that touches a project's source runs in that project's queue. */
export class WorkflowSync {
  private readonly queue = new KeyedQueue();
  private readonly alarm: Alarm;
  private round: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly log: EventLog,
    private readonly repositories: Repositories,
    clock: Clock,
    private readonly logger: Logger,
  ) {
    this.alarm = new Alarm(clock);
  }

  /** Syncs every project now, and again at intervals. */
  start() {
    this.round = this.syncAll()
      .catch((error) => this.logger.error({ err: error }, 'The workflow sources could not be listed'))
      .then(() => {
        if (!this.isClosed) this.alarm.set(SYNC_MINUTES * 60_000, () => this.start());
      });
  }

  async drain() {
    await this.round;
    await this.queue.drain();
  }

  close() {
    this.isClosed = true;
    this.alarm.clear();
    return this.drain();
  }

  get(actor: Actor) {
    requireRole(actor, 'viewer');
    return readSource(this.log.db, actor.projectId);
  }

  /** Sets the source up, or changes it, and syncs. */
  async set(actor: Actor, input: SetSourceInput) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    const { root: repository } = await this.repositories.locate(input.repository);
    const branch = branchOfRef(await this.repositories.resolveBase(repository, input.branch));
    const settings = { repository, branch, folder: input.folder, report: null };
    return this.queue.run(projectId, async () => {
      const source = await this.log.commit(async (tx) => {
        const rows = await tx.db
          .insert(workflowSources)
          .values({ ...settings, id: newId('source'), projectId })
          .onConflictDoUpdate({ target: workflowSources.projectId, set: settings })
          .returning(sourceColumns);
        publish(tx, projectId, only(rows));
        return only(rows);
      });
      return this.sync(projectId, source);
    });
  }

  run(actor: Actor) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    return this.queue.run(projectId, async () => {
      const source = await readSource(this.log.db, projectId);
      if (!source) throw new AppError('precondition', phrase`This project syncs no workflows. Set up a source first.`);
      return this.sync(projectId, source);
    });
  }

  /** Its workflows stay, and become editable. */
  remove(actor: Actor) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    return this.queue.run(projectId, () =>
      this.log.commit(async (tx) => {
        const released = await release(tx, projectId, () => true);
        await tx.db.delete(workflowSources).where(ofProject(projectId));
        publish(tx, projectId, null);
        return { released };
      }),
    );
  }

  private async syncAll() {
    const projects = await this.log.db.select({ projectId: workflowSources.projectId }).from(workflowSources);
    for (const { projectId } of projects) {
      await this.queue
        .run(projectId, async () => {
          const source = this.isClosed ? null : await readSource(this.log.db, projectId);
          if (source) await this.sync(projectId, source);
        })
        .catch((error) => this.logger.error({ err: error, projectId }, 'A workflow sync failed'));
    }
  }

  private async sync(projectId: string, source: WorkflowSource) {
    const findings = await runSync(
      this.log,
      this.repositories,
      projectId,
      source,
      await knownAgents(this.log.db, projectId),
    );
    return this.log.commit(async (tx) => {
      const synced = { ...source, report: storable({ ...findings, at: tx.now.toISOString() }) };
      await tx.db.update(workflowSources).set({ report: synced.report }).where(ofProject(projectId));
      publish(tx, projectId, synced);
      return synced;
    });
  }
}
