import { on } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Worker } from 'node:worker_threads';
import { and, eq, or, sql } from 'drizzle-orm';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { KeyedQueue } from '@/common/keyed-queue';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { ImportStatus } from '@/domain/observed';
import { phrase } from '@/domain/phrase';
import type { ImportInput } from '@/domain/usage-input';
import type { Host } from '@/host/host';
import { usageSettings } from '../db/schema/usage';
import { isInContainer, workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import type { ImportJob, ImportMessage } from '../usage/import-worker';
import { type KnownLog, readKnownLogs } from '../usage/log-store';
import type { LogsFound } from '../usage/logs/scan';
import { readStatus } from './import-status';
import { storeBatch } from './store-batch';

const REFRESH_MS = 15_000;

interface ProjectImport {
  /** A cache of the stored logs. Only the importer writes those rows, so they are read once. */
  known?: Map<string, KnownLog>;
  survey: LogsFound;
  progress: ImportStatus['progress'];
}

const announce = (tx: Tx, projectId: string) => tx.emit(projectStream(projectId), { type: 'usage.changed' });

/** Reads the clients' logs for each project that has turned that on: when asked, and then every few seconds. */
export class Importer {
  private readonly queue = new KeyedQueue();
  private readonly projects = new Map<string, ProjectImport>();
  private readonly alarm: Alarm;
  private readonly closing = new AbortController();
  private refreshing = Promise.resolve();

  constructor(
    private readonly deps: {
      log: EventLog;
      clock: Clock;
      logger: Logger;
      host: Host;
      env: Environment;
      dataDir: string;
    },
  ) {
    this.alarm = new Alarm(deps.clock);
  }

  start(afterMs = 0) {
    if (this.closing.signal.aborted) return;
    this.alarm.set(afterMs, () => {
      this.refreshing = this.refresh()
        .catch(this.warn)
        .then(() => this.start(REFRESH_MS));
    });
  }

  async close() {
    this.closing.abort(
      new AppError('unavailable', phrase`The server is stopping. The import goes on at its next start.`),
    );
    this.alarm.clear();
    await Promise.all([this.refreshing, this.queue.drain()]);
  }

  /** Turns reading on, and returns once all that has changed is stored. */
  async import(actor: Actor, { variables, isOnboarding }: ImportInput) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    await this.deps.log.commit(async (tx) => {
      const onboardedAt = isOnboarding ? tx.now : null;
      await tx.db
        .insert(usageSettings)
        .values({ projectId, isOn: true, variables, onboardedAt })
        .onConflictDoUpdate({
          target: usageSettings.projectId,
          set: {
            isOn: true,
            variables: sql`${usageSettings.variables} || excluded.variables`,
            onboardedAt: sql`coalesce(${usageSettings.onboardedAt}, excluded.onboarded_at)`,
          },
        });
      announce(tx, projectId);
    });
    const read = await this.queue.run(projectId, () => this.run(projectId));
    return { read, ...(await this.status(actor)) };
  }

  /** What was imported stays. */
  async turnOff(actor: Actor) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    await this.deps.log.commit(async (tx) => {
      const off = { isOn: false, variables: {}, onboardedAt: null };
      await tx.db.update(usageSettings).set(off).where(eq(usageSettings.projectId, projectId));
      announce(tx, projectId);
    });
    await this.queue.run(projectId, async () => {
      this.projects.delete(projectId);
      await rm(this.checkpointFolder(projectId), { recursive: true, force: true });
    });
    return this.status(actor);
  }

  status(actor: Actor) {
    requireRole(actor, 'viewer');
    const { survey, progress } = this.stateOf(actor.projectId);
    return readStatus(this.deps.log.db, actor, survey, progress);
  }

  private checkpointFolder(projectId: string) {
    return join(this.deps.dataDir, 'log-checkpoints', projectId);
  }

  private stateOf(projectId: string) {
    const state = this.projects.get(projectId) ?? { survey: { sources: [], problems: [] }, progress: null };
    this.projects.set(projectId, state);
    return state;
  }

  private async refresh() {
    for (const { projectId } of await this.deps.log.db.select().from(usageSettings).where(eq(usageSettings.isOn, true)))
      await this.queue.run(projectId, () => this.run(projectId)).catch(this.warn);
  }

  private readonly warn = (error: unknown) => {
    if (!this.closing.signal.aborted) this.deps.logger.warn({ err: error }, 'Could not read the logs');
  };

  private async collectSandboxLogs(projectId: string) {
    const { log, host } = this.deps;
    const hasOwnHome = or(eq(workspaces.sandboxed, true), isInContainer);
    const rows = await log.db
      .select({ id: workspaces.id, placement: workspaces.placement })
      .from(workspaces)
      .where(and(eq(workspaces.projectId, projectId), hasOwnHome))
      .orderBy(workspaces.id);
    return host.accounts.collectLogs(rows.map(({ id, placement }) => ({ id, placement: placement ?? undefined })));
  }

  /** Returns how many logs it read. When nothing has changed, it writes nothing. */
  private async run(projectId: string) {
    const { log, env } = this.deps;
    const [settings] = await log.db.select().from(usageSettings).where(eq(usageSettings.projectId, projectId));
    if (!settings?.isOn) return 0;
    const state = this.stateOf(projectId);
    state.known ??= await readKnownLogs(log.db, projectId);
    const { known, survey: surveyBefore } = state;
    const sandboxes = await this.collectSandboxLogs(projectId);
    const workerData: ImportJob = {
      locations: {
        environments: [{ ...env }, { ...env, ...settings.variables }],
        sandboxHomes: sandboxes.homes,
        checkpointFolder: this.checkpointFolder(projectId),
      },
      lastRead: new Map([...known].map(([key, { stamp, isUncertain }]) => [key, { stamp, isUncertain }])),
    };
    const worker = new Worker(installation.importWorker, { workerData });
    const survey: LogsFound = { sources: [], problems: [] };
    const progress = { done: 0, total: 0 };
    let read = 0;
    try {
      for await (const [sent] of on(worker, 'message', { signal: this.closing.signal })) {
        const message: ImportMessage = sent;
        if (message.type === 'survey') {
          survey.sources = message.sources;
          survey.problems = [...sandboxes.problems, ...message.problems];
          progress.total = message.changed;
          if (progress.total > 0) worker.postMessage(new Map([...known].map(([key, { tally }]) => [key, tally])));
        } else {
          const summaries = message.results.filter((result) => 'key' in result);
          survey.problems.push(...message.results.filter((result) => 'error' in result));
          progress.done += message.results.length;
          state.progress = progress;
          await log.commit(async (tx) => {
            await storeBatch(tx, projectId, summaries);
            if (progress.done < progress.total) announce(tx, projectId);
          });
          for (const { key, stamp, isUncertain, tally } of summaries) known.set(key, { stamp, isUncertain, tally });
          read += summaries.length;
        }
        if (progress.done === progress.total) break;
      }
    } catch (error) {
      // A commit that seemed to fail may have gone through.
      state.known = undefined;
      throw this.closing.signal.reason ?? error;
    } finally {
      state.progress = null;
      await worker.terminate();
    }
    state.survey = survey;
    if (read > 0 || !isDeepStrictEqual(survey, surveyBefore)) await log.commit(async (tx) => announce(tx, projectId));
    return read;
  }
}
