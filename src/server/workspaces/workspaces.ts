import { mkdir } from 'node:fs/promises';
import { eq, inArray } from 'drizzle-orm';
import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { describeFailure, type WorkspaceFailure, type WorkspaceFrame } from '@/domain/workspace';
import { worktreeFault } from '@/host/git/worktree';
import { retryDuringOutage } from '../db/failure';
import { tasks } from '../db/schema/tasks';
import { workspaces } from '../db/schema/workspaces';
import type { EventLog } from '../live/event-log';
import type { CheckoutBuilder } from './checkout-builder';
import { enterPlainFolder } from './plain-folder';
import { beginRestoration, needsSetup, RestorationRun, superseded } from './restoration';
import {
  admit,
  findWorkspace,
  isMade,
  lockWorkspace,
  type MadeCheckout,
  startFolderOf,
  topFolderOf,
  updateWorkspace,
  type WorkspaceRequest,
  type WorkspaceRow,
} from './workspace-row';
import { WorkspaceRuntime, type WorkspaceRuntimeDeps } from './workspace-runtime';

/**
 * `use` attaches an idle workspace, and reports a failed one as it stands. `restore` also tries a failed one again.
 * `create` also makes one that was never made. Only `recreate` replaces a broken checkout. `view` is `use` for a
 * panel, which is refused rather than kept waiting for a set-up.
 */
type Purpose = 'view' | 'use' | 'restore' | 'create' | 'recreate';

/** Where a task's agents and checks stand. */
export interface WorkspaceLocation {
  id: string;
  projectId: string;
  checkouts: MadeCheckout[];
  /** The checkout if there is one, otherwise the folder that holds them all. */
  folder: string;
  /** Where an agent starts: `folder`, or the part of a monorepo that the task was given. */
  startFolder: string;
}

export interface OpenWorkspace extends WorkspaceLocation {
  title: string;
  runtime: WorkspaceRuntime;
}

export const unavailable = (failure: WorkspaceFailure) => new AppError('precondition', describeFailure(failure));

interface Opening {
  attempt: RestorationRun;
  done: Promise<void>;
}

function waitFor({ attempt, done }: Opening, { signal }: WorkspaceRequest, purpose: Purpose) {
  if (signal) return attempt.waitFor(done, signal);
  if (purpose !== 'view') return done;
  const refusal = attempt.setupBegun.then(() => {
    throw new AppError('conflict', 'The workspace’s set-up is still running. Wait for it, or skip it.');
  });
  return Promise.race([done, refusal]);
}

/** Opens workspaces. It never starts an agent, and never changes a task or a session. */
export class Workspaces {
  /** Whatever changes a workspace's folders runs here, one thing at a time. */
  readonly queue = new KeyedQueue();
  private readonly claims = new KeyedQueue();
  private readonly attempts = new Map<string, Opening>();
  private readonly runtimes = new Map<string, WorkspaceRuntime>();
  private readonly closer = new AbortController();
  readonly closing = this.closer.signal;

  constructor(private readonly deps: WorkspaceRuntimeDeps & { log: EventLog; builder: CheckoutBuilder; root: string }) {
    deps.log.after('task_ended', ({ taskId, how }) => {
      if (how === 'completed' || this.attempts.size === 0) return;
      this.stopSetupOf(taskId).catch((error) => deps.logger.warn({ err: error, taskId }, 'Could not stop a set-up'));
    });
  }

  async open(entry: WorkspaceRequest, purpose: Purpose = 'use'): Promise<OpenWorkspace> {
    entry.signal?.throwIfAborted();
    const admitted = await admit(this.deps.log.db, entry);
    const { id, generation, status, attempt } = admitted.workspace;
    const checkouts = admitted.checkouts.filter(isMade);
    const runtime = this.runtimes.get(id);
    if (
      checkouts.length > 0 &&
      status === 'ready' &&
      runtime?.claim.generation === generation &&
      // Whoever opened a terminal after a stopped set-up may be doing it by hand. A new attempt would end their shell.
      (runtime.hasTerminal || !checkouts.some((checkout) => needsSetup(checkout, entry))) &&
      !(await Promise.all(checkouts.map(worktreeFault))).some(Boolean)
    ) {
      runtime.touch();
      const folder = topFolderOf(checkouts);
      const startFolder = startFolderOf(folder, checkouts);
      return { id, projectId: entry.projectId, title: admitted.title, checkouts, folder, startFolder, runtime };
    }
    if (admitted.checkouts.length === 0)
      throw new AppError('precondition', 'This task has no repository, and so no workspace.');
    if (status === 'none' && purpose !== 'create')
      throw new AppError('precondition', 'This task has no workspace yet. One is made when an agent starts.');
    if (status === 'error' && (purpose === 'use' || purpose === 'view') && attempt?.failure)
      throw unavailable(attempt.failure);

    const opening = await this.claims.run(id, () => this.joinOrClaim(entry, admitted.workspace, purpose));
    if (opening) await waitFor(opening, entry, purpose);
    return this.open(entry, purpose === 'view' ? 'view' : 'use');
  }

  /** Ends a set-up that is under way, and resolves once the workspace has opened without it. */
  async skipSetup(entry: WorkspaceRequest) {
    const opening = this.attempts.get((await admit(this.deps.log.db, entry)).workspace.id);
    opening?.attempt.skipSetup();
    await opening?.done;
  }

  /** For a process that is about to start. A task without repositories has a plain folder, and no workspace to open. */
  async enter(entry: WorkspaceRequest, elsewhere: string | null = null): Promise<WorkspaceLocation> {
    const { workspace, checkouts } = await admit(this.deps.log.db, entry);
    if (checkouts.length > 0 && !elsewhere) {
      const opened = await this.open(entry, 'create');
      // Earlier work may have deleted it.
      await mkdir(opened.startFolder, { recursive: true });
      return opened;
    }
    const folder = await enterPlainFolder(this.deps.root, { ...workspace, folder: elsewhere ?? workspace.folder });
    return { id: workspace.id, projectId: entry.projectId, checkouts: [], folder, startFolder: folder };
  }

  /** Runs work that changes the folders, with admission checked again once its turn has come. */
  async exclusively<Result>(entry: WorkspaceRequest, work: (workspace: OpenWorkspace) => Promise<Result>) {
    const opened = await this.open(entry);
    return this.queue.run(opened.id, async () => {
      const { workspace, checkouts } = await admit(this.deps.log.db, entry);
      if (workspace.generation !== opened.runtime.claim.generation) throw superseded();
      return work({ ...opened, checkouts: checkouts.filter(isMade) });
    });
  }

  /** Follows file changes and the set-up log, whatever state the workspace is in. It restores nothing. */
  async *watch(entry: WorkspaceRequest, signal: AbortSignal): AsyncGenerator<WorkspaceFrame> {
    const { activity, log } = this.deps;
    const { id } = (await findWorkspace(log.db, entry)).workspace;
    const frames = activity.watch(id, signal);
    void this.runtimes.get(id)?.watchFiles();
    const { setupLog } = (await findWorkspace(log.db, entry)).workspace;
    yield { type: 'setup_log', text: this.attempts.get(id)?.attempt.setupLog || setupLog };
    try {
      yield* frames;
    } finally {
      this.runtimes.get(id)?.touch();
    }
  }

  /** Ends whatever runs for a workspace under a generation before this one. */
  async evict(id: string, generation = Infinity) {
    const opening = this.attempts.get(id)?.attempt;
    if (opening && opening.workspace.generation < generation) opening.abort.abort(superseded());
    const runtime = this.runtimes.get(id);
    if (!runtime || runtime.claim.generation >= generation) return;
    this.runtimes.delete(id);
    await runtime.dispose();
  }

  /** Runtimes and attempts ended with the last server. */
  async recover() {
    const { log } = this.deps;
    for (const row of await log.db
      .select()
      .from(workspaces)
      .where(inArray(workspaces.status, ['pending', 'ready'])))
      await this.rest(row);
  }

  async close() {
    this.closer.abort();
    await this.claims.drain();
    await Promise.all([...this.attempts.keys(), ...this.runtimes.keys()].map((id) => this.evict(id)));
  }

  /** A set-up that an unarchive or a Recreate began has no agent whose end would stop it. */
  private async stopSetupOf(taskId: string) {
    const [task] = await this.deps.log.db.select({ id: tasks.workspaceId }).from(tasks).where(eq(tasks.id, taskId));
    if (task) this.attempts.get(task.id)?.attempt.stopUnwantedSetup();
  }

  /** Requests that come together share one attempt. `seen` is the workspace as this one found it. */
  private async joinOrClaim(entry: WorkspaceRequest, seen: WorkspaceRow, purpose: Purpose): Promise<Opening | null> {
    if (this.closing.aborted) throw new AppError('unavailable', 'The server is shutting down.');
    const running = this.attempts.get(seen.id);
    if (running && running.attempt.workspace.generation >= seen.generation) return running;

    const claimed = await this.deps.log.commit(async (tx) => {
      await lockWorkspace(tx, seen.id);
      const { workspace, checkouts } = await admit(tx.db, entry);
      // An attempt has come and gone since this request looked; its result stands for both.
      if (workspace.revision !== seen.revision && (workspace.status === 'ready' || workspace.status === 'error'))
        return null;
      const state = beginRestoration(workspace, checkouts, entry, purpose === 'recreate', tx.now);
      const fields = {
        status: 'pending',
        generation: workspace.generation + 1,
        attempt: state,
        keptBecause: null,
      } as const;
      const row = await updateWorkspace(tx, workspace, fields);
      return row && { checkouts, attempt: new RestorationRun(this.deps, row, state, entry) };
    });
    if (!claimed) return null;

    const { attempt, checkouts } = claimed;
    const { id, generation } = attempt.workspace;
    const done = this.evict(id, generation)
      .then(() => this.queue.run(id, () => attempt.run(checkouts)))
      .then((failure) => this.conclude(entry, attempt, checkouts.filter(isMade), failure))
      .finally(() => this.attempts.get(id)?.attempt === attempt && this.attempts.delete(id));
    this.attempts.set(id, { attempt, done });
    return { attempt, done };
  }

  private async conclude(
    { taskId, sessionId }: WorkspaceRequest,
    attempt: RestorationRun,
    checkouts: MadeCheckout[],
    failure: WorkspaceFailure | null,
  ) {
    const { log, logger, activity } = this.deps;
    const { id, generation, attempt: began } = attempt.workspace;
    const context = { taskId, sessionId, workspaceId: id, operation: began?.operation };
    attempt.abort.signal.throwIfAborted();
    if (failure) {
      logger.warn({ ...context, outcome: failure.cause }, 'A workspace could not be opened');
      await attempt.finish(failure);
      throw unavailable(failure);
    }

    const runtime: WorkspaceRuntime = new WorkspaceRuntime(this.deps, { id, generation }, checkouts, () => {
      retryDuringOutage(this.closing, () => this.rest(runtime.claim)).catch((error) =>
        logger.error({ err: error, workspaceId: id }, 'Could not release a workspace'),
      );
    });
    this.runtimes.set(id, runtime);
    await attempt.finish(null).catch(async (error) => {
      // The claim was lost meanwhile. Only what this attempt made is removed.
      await this.evict(id, generation + 1);
      throw error;
    });
    logger.info({ ...context, outcome: 'ready' }, 'A workspace was opened');
    if (activity.hasViewers(id)) void runtime.watchFiles();
    if (began?.operation === 'recreate_workspace')
      await retryDuringOutage(this.closing, () =>
        log.commit(async (tx) => tx.raise('workspace_replaced', { workspaceId: id })),
      );
  }

  private async rest(claim: Pick<WorkspaceRow, 'id' | 'generation'>) {
    const generation = claim.generation + 1;
    await this.deps.log.commit((tx) => updateWorkspace(tx, claim, { status: 'idle', generation, attempt: null }));
    await this.evict(claim.id, generation);
  }
}
