import { and, eq, inArray } from 'drizzle-orm';
import { KeyedQueue } from '@/common/keyed-queue';
import { AppError, shuttingDown } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { sandboxUnavailable } from '@/domain/sandbox';
import { describeFailure, type WorkspaceFailure, type WorkspaceFrame } from '@/domain/workspace';
import type { WorkspaceRef } from '@/host/host';
import type { Slots } from '../capacity/slots';
import { retryDuringOutage } from '../db/failure';
import { tasks } from '../db/schema/tasks';
import { workspaces } from '../db/schema/workspaces';
import type { EventLog } from '../live/event-log';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import type { CheckoutBuilder } from './checkout-builder';
import { orRefusal, place, willBeMadeElsewhere } from './placement';
import { beginRestoration, needsSetup, RestorationRun, superseded } from './restoration';
import { isDueForSandbox, sandboxPlainWorkspace } from './sandbox-choice';
import {
  admit,
  type Checkout,
  findWorkspace,
  isMade,
  listCheckouts,
  lockWorkspace,
  type MadeCheckout,
  startFolderOf,
  topFolderOf,
  updateWorkspace,
  type WorkspaceRequest,
  type WorkspaceRow,
  workspaceRefOf,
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
  ref: WorkspaceRef;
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

const unavailable = (failure: WorkspaceFailure) => new AppError('precondition', describeFailure(failure));

/** A checkout's folder is not what was made, although its workspace is open. */
export class CheckoutLost extends AppError {
  constructor(failure: WorkspaceFailure) {
    super('precondition', describeFailure(failure));
  }
}

interface Opening {
  run: RestorationRun;
  done: Promise<void>;
}

function waitFor({ run, done }: Opening, { signal }: WorkspaceRequest, purpose: Purpose) {
  if (signal) return run.waitFor(done, signal);
  if (purpose !== 'view') return done;
  const refusal = run.setupBegun.then(() => {
    throw new AppError('conflict', phrase`The workspace’s set-up is still running. Wait for it, or skip it.`);
  });
  return Promise.race([done, refusal]);
}

/**
 * Whoever opened a terminal after a stopped set-up may be doing it by hand, and a new restoration would end their shell.
 * After freeing, nobody chose to go without the set-up.
 */
const mustSetUp = (checkout: Checkout, request: WorkspaceRequest, { hasTerminal }: WorkspaceRuntime) =>
  needsSetup(checkout, request) && (!hasTerminal || checkout.setup === 'freed');

interface WorkspacesDeps extends WorkspaceRuntimeDeps {
  log: EventLog;
  builder: CheckoutBuilder;
  slots: Slots;
  root: string;
}

/** Opens workspaces. It never starts an agent, and never changes a task or a session. */
export class Workspaces {
  /** Whatever changes a workspace's folders runs here, one thing at a time. */
  readonly queue = new KeyedQueue();
  private readonly claims = new KeyedQueue();
  private readonly openings = new Map<string, Opening>();
  private readonly runtimes = new Map<string, WorkspaceRuntime>();
  private readonly closer = new AbortController();
  readonly closing = this.closer.signal;

  constructor(private readonly deps: WorkspacesDeps) {
    deps.log.after('task_ended', ({ taskId, how }) => {
      if (how === 'completed' || this.openings.size === 0) return;
      this.stopSetupOf(taskId).catch((error) => deps.logger.warn({ err: error, taskId }, 'Could not stop a set-up'));
    });
  }

  async open(request: WorkspaceRequest, purpose: Purpose = 'use'): Promise<OpenWorkspace> {
    request.signal?.throwIfAborted();
    const admitted = await admit(this.deps.log.db, request);
    const { id, generation, status, attempt: restoration, checkoutLost } = admitted.workspace;
    const checkouts = admitted.checkouts.filter(isMade);
    const runtime = this.runtimes.get(id);
    if (
      checkouts.length > 0 &&
      status === 'ready' &&
      !checkoutLost &&
      runtime?.claim.generation === generation &&
      !checkouts.some((checkout) => mustSetUp(checkout, request, runtime)) &&
      !(await this.isAnyLost(checkouts))
    ) {
      runtime.touch();
      const folder = topFolderOf(checkouts);
      const startFolder = startFolderOf(folder, checkouts);
      const ref = workspaceRefOf(this.deps.root, admitted.workspace, checkouts);
      return { id, projectId: request.projectId, ref, title: admitted.title, checkouts, folder, startFolder, runtime };
    }
    if (admitted.checkouts.length === 0)
      throw new AppError('precondition', phrase`This task has no repository, and so no workspace.`);
    if (status === 'none' && purpose !== 'create')
      throw new AppError('precondition', phrase`This task has no workspace yet. One is made when an agent starts.`);
    if (status === 'error' && (purpose === 'use' || purpose === 'view') && restoration?.failure)
      throw unavailable(restoration.failure);
    await this.requireSandbox(admitted.workspace, admitted.checkouts);

    const opening = await this.claims.run(id, () => this.joinOrClaim(request, admitted.workspace, purpose));
    if (opening) await waitFor(opening, request, purpose);
    return this.open(request, purpose === 'view' ? 'view' : 'use');
  }

  /** Ends a set-up that is under way, and resolves once the workspace has opened without it. */
  async skipSetup(request: WorkspaceRequest) {
    const opening = this.openings.get((await admit(this.deps.log.db, request)).workspace.id);
    opening?.run.skipSetup();
    await opening?.done;
  }

  /** For a process that is about to start. A task without repositories has a plain folder, and no workspace to open. */
  async enter(request: WorkspaceRequest, elsewhere: string | null = null): Promise<WorkspaceLocation> {
    const { log, host, root } = this.deps;
    const { workspace, checkouts } = await admit(log.db, request);
    if (checkouts.length > 0 && !elsewhere) {
      const opened = await this.open(request, 'create');
      // The container of a workspace that stayed open may have been removed.
      if (opened.ref.placement) await host.runners.reach(opened.ref, { signal: request.signal ?? this.closing });
      // Earlier work may have deleted it.
      if (opened.startFolder !== opened.folder)
        await host.files.makeFolder({ workspace: opened.ref, path: opened.startFolder });
      return opened;
    }
    const { id, projectId } = workspace;
    let { sandboxed } = workspace;
    if (checkouts.length === 0 && (await isDueForSandbox(log.db, workspace, checkouts))) {
      sandboxed = await log.commit((tx) => sandboxPlainWorkspace(tx, id));
    }
    // A registered folder is no part of the workspace, and each attempt in it is new.
    if (elsewhere) sandboxed ||= (await readSandboxSettings(log.db, projectId)).isOn;
    const ref = workspaceRefOf(root, { ...workspace, sandboxed, folder: elsewhere ?? workspace.folder }, []);
    await host.files.requireFolder(ref);
    return { id, projectId, ref, checkouts: [], folder: ref.folder, startFolder: ref.folder };
  }

  /** Stores that a checkout's folder is gone, if it is. The change that starts a turn cannot ask the host itself. */
  async noticeLostCheckout(task: Pick<WorkspaceRequest, 'projectId' | 'taskId'>) {
    const { db } = this.deps.log;
    const { workspace } = await findWorkspace(db, task);
    if (workspace.checkoutLost || workspace.status === 'none' || workspace.status === 'archived') return;
    if (!(await this.isAnyLost((await listCheckouts(db, workspace.id)).filter(isMade)))) return;
    const isUnchanged = and(eq(workspaces.id, workspace.id), eq(workspaces.generation, workspace.generation));
    await db.update(workspaces).set({ checkoutLost: true }).where(isUnchanged);
  }

  /** Runs work that changes the folders, with admission checked again once its turn has come. */
  async exclusively<Result>(request: WorkspaceRequest, work: (workspace: OpenWorkspace) => Promise<Result>) {
    const opened = await this.open(request);
    return this.queue.run(opened.id, async () => {
      const { workspace, checkouts } = await admit(this.deps.log.db, request);
      if (workspace.id !== opened.id || workspace.generation !== opened.runtime.claim.generation) throw superseded();
      return work({ ...opened, checkouts: checkouts.filter(isMade) });
    });
  }

  /** Follows file changes and the set-up log, whatever state the workspace is in. It restores nothing. */
  async *watch(request: WorkspaceRequest, signal: AbortSignal): AsyncGenerator<WorkspaceFrame> {
    const { activity, log } = this.deps;
    const { id } = (await findWorkspace(log.db, request)).workspace;
    const frames = activity.watch(id, signal);
    void this.runtimes.get(id)?.watchFiles();
    const { setupLog } = (await findWorkspace(log.db, request)).workspace;
    yield { type: 'setup_log', text: this.openings.get(id)?.run.setupLog || setupLog };
    try {
      yield* frames;
    } finally {
      this.runtimes.get(id)?.touch();
    }
  }

  hasTerminal(id: string) {
    return this.runtimes.get(id)?.hasTerminal ?? false;
  }

  /** Ends whatever runs for a workspace under a generation before this one. */
  async evict(id: string, generation = Infinity) {
    const opening = this.openings.get(id)?.run;
    if (opening && opening.workspace.generation < generation) opening.abort.abort(superseded());
    const runtime = this.runtimes.get(id);
    if (!runtime || runtime.claim.generation >= generation) return;
    this.runtimes.delete(id);
    await runtime.dispose();
  }

  /** Runtimes and restorations ended with the last server. */
  async recover() {
    const { log } = this.deps;
    for (const row of await log.db
      .select()
      .from(workspaces)
      .where(inArray(workspaces.status, ['pending', 'ready'])))
      await this.release(row);
  }

  async close() {
    this.closer.abort();
    await this.claims.drain();
    await Promise.all([...this.openings.keys(), ...this.runtimes.keys()].map((id) => this.evict(id)));
  }

  private async isAnyLost(checkouts: MadeCheckout[]) {
    return (await Promise.all(checkouts.map((checkout) => this.deps.host.checkouts.inspect(checkout)))).some(Boolean);
  }

  /** Asked before a restoration begins, whose failure could not say how to get the sandbox. */
  private async requireSandbox(workspace: WorkspaceRow, checkouts: Checkout[]) {
    if (workspace.placement || willBeMadeElsewhere(workspace, checkouts)) return;
    if (!workspace.sandboxed && !(await isDueForSandbox(this.deps.log.db, workspace, checkouts))) return;
    const problem = await this.deps.host.sandboxProblem();
    if (problem) throw sandboxUnavailable(problem);
  }

  /** A set-up that an unarchive or a Recreate began has no agent whose end would stop it. */
  private async stopSetupOf(taskId: string) {
    const [task] = await this.deps.log.db.select({ id: tasks.workspaceId }).from(tasks).where(eq(tasks.id, taskId));
    if (task) this.openings.get(task.id)?.run.stopUnwantedSetup();
  }

  /** Requests that come together share one restoration. `seen` is the workspace as this one found it. */
  private async joinOrClaim(request: WorkspaceRequest, seen: WorkspaceRow, purpose: Purpose): Promise<Opening | null> {
    if (this.closing.aborted) throw shuttingDown();
    const running = this.openings.get(seen.id);
    if (running && running.run.workspace.generation >= seen.generation) return running;

    const claimed = await this.deps.log.commit(async (tx) => {
      await lockWorkspace(tx, seen.id);
      const { workspace, checkouts } = await admit(tx.db, request);
      // A restoration has come and gone since this request looked; its result stands for both.
      if (workspace.revision !== seen.revision && (workspace.status === 'ready' || workspace.status === 'error'))
        return null;
      const recreates = purpose === 'recreate';
      const placed = await place(tx, this.deps, workspace, checkouts, recreates).catch(orRefusal);
      const refusal = placed instanceof RunnerUnavailable ? placed : null;
      const state = beginRestoration(workspace, checkouts, request, recreates, tx.now);
      const fields = {
        placement: placed instanceof RunnerUnavailable ? workspace.placement : placed,
        status: 'pending',
        generation: workspace.generation + 1,
        attempt: state,
        keptBecause: null,
        checkoutLost: false,
        unusedSince: tx.now,
        sandboxed: workspace.sandboxed || (await isDueForSandbox(tx.db, workspace, checkouts)),
      } as const;
      const row = await updateWorkspace(tx, workspace, fields);
      return (
        row && {
          checkouts: await listCheckouts(tx.db, row.id),
          run: new RestorationRun(this.deps, row, state, request),
          refusal,
        }
      );
    });
    if (!claimed) return null;

    const { run, checkouts, refusal } = claimed;
    const { id, generation } = run.workspace;
    const done = this.evict(id, generation)
      .then(() => this.queue.run(id, () => run.prepareAll(checkouts, refusal)))
      .then((failure) => this.conclude(request, run, checkouts.filter(isMade), failure))
      .finally(() => this.openings.get(id)?.run === run && this.openings.delete(id));
    this.openings.set(id, { run, done });
    return { run, done };
  }

  private async conclude(
    { taskId, sessionId }: WorkspaceRequest,
    run: RestorationRun,
    checkouts: MadeCheckout[],
    failure: WorkspaceFailure | null,
  ) {
    const { log, logger, activity } = this.deps;
    const { id, generation, attempt: began } = run.workspace;
    const context = { taskId, sessionId, workspaceId: id, operation: began?.operation };
    run.abort.signal.throwIfAborted();
    if (failure) {
      logger.warn({ ...context, outcome: failure.cause }, 'A workspace could not be opened');
      await run.finish(failure);
      throw unavailable(failure);
    }

    const runtime: WorkspaceRuntime = new WorkspaceRuntime(this.deps, { id, generation }, checkouts, () => {
      retryDuringOutage(this.closing, () => this.release(runtime.claim)).catch((error) =>
        logger.error({ err: error, workspaceId: id }, 'Could not release a workspace'),
      );
    });
    this.runtimes.set(id, runtime);
    await run.finish(null).catch(async (error) => {
      // The claim was lost meanwhile. Only what this restoration made is removed.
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

  private async release(claim: Pick<WorkspaceRow, 'id' | 'generation'>) {
    const generation = claim.generation + 1;
    await this.deps.log.commit((tx) =>
      updateWorkspace(tx, claim, { status: 'idle', generation, attempt: null, unusedSince: tx.now }),
    );
    await this.evict(claim.id, generation);
  }
}
