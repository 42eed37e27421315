import { and, eq, inArray } from 'drizzle-orm';
import type { Logger } from 'pino';
import { KeyedQueue } from '@/common/keyed-queue';
import { limits } from '@/domain/limits';
import { type RunnerFailure, RunnerUnavailable } from '@/domain/runner-failure';
import { storableText } from '@/domain/storable';
import { failureOf, isRunnerGone, type Restoration } from '@/domain/workspace';
import type { Host } from '@/host/host';
import { retryDuringOutage } from '../db/failure';
import { placementId, workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import type { Cleanup } from './cleanup';
import { listCheckouts, lockWorkspace, updateWorkspace, type WorkspaceRow } from './workspace-row';
import type { Workspaces } from './workspaces';

interface LostRunnersDeps {
  log: EventLog;
  logger: Logger;
  host: Host;
  workspaces: Workspaces;
  cleanup: Cleanup;
}

/** Shows everyone that a workspace's runner is gone, without anyone having to try it, and that it is back. */
export class LostRunners {
  /** By runner, so that its loss and its return are stored in that order. */
  private readonly queue = new KeyedQueue();

  constructor(private readonly deps: LostRunnersDeps) {
    deps.host.runners.onEvent((event) => {
      if (event.type === 'lost') this.follow(event.id, event.cause);
      if (event.type === 'connected') this.follow(event.id, null);
    });
    deps.log.after('runner_revoked', ({ runnerId }) => this.follow(runnerId, new RunnerUnavailable('runner_revoked')));
  }

  drain() {
    return this.queue.drain();
  }

  /** `loss` is null for a runner that has connected. */
  private follow(id: string, loss: RunnerUnavailable | null) {
    const { logger, workspaces: open } = this.deps;
    this.queue
      .run(id, () => retryDuringOutage(open.closing, () => this.settleWorkspacesOf(id, loss)))
      .catch((error) => logger.warn({ err: error, runnerId: id }, 'Could not store what became of a runner’s work'));
  }

  private async settleWorkspacesOf(id: string, loss: RunnerUnavailable | null) {
    const { log, cleanup, workspaces: open } = this.deps;
    const affected = await log.db
      .select({ id: workspaces.id })
      .from(workspaces)
      .where(and(eq(placementId, id), inArray(workspaces.status, loss ? ['ready', 'error'] : ['error'])));
    for (const { id: workspaceId } of affected) {
      const row = await log.commit(async (tx) => {
        const workspace = await lockWorkspace(tx, workspaceId);
        const fields = workspace?.placement?.id === id && (await this.changeOf(tx, workspace, loss));
        if (!workspace || !fields) return undefined;
        return updateWorkspace(tx, workspace, { ...fields, generation: workspace.generation + 1 });
      });
      if (row) await open.evict(row.id, row.generation);
    }
    if (!loss || loss.reason === 'runner_revoked') await cleanup.settleOn(id);
  }

  private async changeOf(tx: Tx, workspace: WorkspaceRow, loss: RunnerUnavailable | null) {
    const { placement, status, attempt } = workspace;
    const shown = attempt?.failure?.cause;
    const isAffected = status === 'ready' ? loss !== null : status === 'error' && shown && isRunnerGone(shown);
    if (!placement || !attempt || !isAffected) return null;
    // A runner that was only restarted is back already. Its terminals and watchers ended, and its files are there.
    const cause = placement.kind === 'runner' ? this.deps.host.runners.whyUnusable(placement) : loss?.reason;
    if (!cause) return { status: 'idle', attempt: null, unusedSince: tx.now } as const;
    if (cause === shown) return null;
    // The failure panel finds the engine's own words there.
    const setupLog = storableText(`${workspace.setupLog}${loss?.message ?? ''}\n`.slice(-limits.setupLogCharacters));
    return { status: 'error', setupLog, attempt: await failedRestoration(tx, workspace.id, attempt, cause) } as const;
  }
}

async function failedRestoration(tx: Tx, id: string, earlier: Restoration, cause: RunnerFailure): Promise<Restoration> {
  const checkouts = await listCheckouts(tx.db, id);
  return {
    operation: 'restore_workspace',
    status: 'error',
    taskId: earlier.taskId,
    startedBy: null,
    startedAt: tx.now.toISOString(),
    stages: checkouts.map(({ repositoryId, name }) => ({ repositoryId, name, stage: 'failed' })),
    failure: failureOf(cause, checkouts[0]?.name ?? '', 'checking'),
  };
}
