import { stripVTControlCharacters } from 'node:util';
import { AppError, messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { storableText } from '@/domain/storable';
import {
  type CheckoutStage,
  type FailureCause,
  failureOf,
  isRunnerFailure,
  isSetupStage,
  type Restoration,
  type WorkspaceFailure,
  type WorkspaceOperation,
} from '@/domain/workspace';
import type { Host, Progress } from '@/host/host';
import type { Slots } from '../capacity/slots';
import { retryDuringOutage } from '../db/failure';
import type { EventLog } from '../live/event-log';
import type { CheckoutBuilder } from './checkout-builder';
import type { WorkspaceActivity } from './workspace-activity';
import { type Checkout, isMade, updateWorkspace, type WorkspaceRequest, type WorkspaceRow } from './workspace-row';

export const superseded = () =>
  new AppError('conflict', phrase`The workspace was archived or closed while it was opening.`);

/** A set-up that was stopped or freed runs again for an agent or a check, but not for someone who only looks. */
export const needsSetup = ({ setup }: Checkout, { signal }: Pick<WorkspaceRequest, 'signal'>) =>
  setup === 'due' || ((setup === 'stopped' || setup === 'freed') && signal !== undefined);

/** The restoration as it is first published. */
export function beginRestoration(
  workspace: WorkspaceRow,
  checkouts: Checkout[],
  request: WorkspaceRequest,
  recreates: boolean,
  now: Date,
): Restoration {
  const isComplete = checkouts.every((checkout) => isMade(checkout) && !needsSetup(checkout, request));
  let operation: WorkspaceOperation = isComplete ? 'restore_workspace' : 'create_workspace';
  if (checkouts.some(({ stowed }) => stowed)) operation = 'unarchive_workspace';
  return {
    operation: recreates ? 'recreate_workspace' : operation,
    status: 'pending',
    taskId: request.taskId,
    startedBy: request.by,
    startedAt: now.toISOString(),
    stages: checkouts.map((checkout, index) => {
      return {
        repositoryId: checkout.repositoryId,
        name: checkout.name,
        stage: index > 0 ? 'waiting' : firstStage(checkout),
      };
    }),
    failure: workspace.status === 'error' ? (workspace.attempt?.failure ?? null) : null,
  };
}

const firstStage = (checkout: Checkout): CheckoutStage => (isMade(checkout) ? 'checking' : 'checking_out');

interface RestorationDeps {
  log: EventLog;
  host: Host;
  builder: CheckoutBuilder;
  activity: WorkspaceActivity;
  slots: Slots;
}

/** One run through a workspace's checkouts, under one claim. Each stage is published as it begins. */
export class RestorationRun {
  readonly abort = new AbortController();
  setupLog = '';
  private readonly setupAbort = new AbortController();
  private isSetupSkipped = false;
  private waiters = 0;
  private announceSetup = () => {};
  /** Resolves when a set-up begins, which can take many minutes. */
  readonly setupBegun = new Promise<void>((resolve) => {
    this.announceSetup = resolve;
  });

  constructor(
    private readonly deps: RestorationDeps,
    readonly workspace: WorkspaceRow,
    private readonly state: Restoration,
    private readonly request: WorkspaceRequest,
  ) {
    this.abort.signal.addEventListener('abort', () => this.setupAbort.abort());
  }

  /** Waits for `done` on behalf of an agent or a check. When the last of them gives up, the set-up is stopped. */
  waitFor(done: Promise<void>, signal: AbortSignal) {
    this.waiters++;
    return new Promise<void>((resolve, reject) => {
      const giveUp = () => {
        this.waiters--;
        this.stopUnwantedSetup();
        reject(signal.reason);
      };
      if (signal.aborted) giveUp();
      else signal.addEventListener('abort', giveUp);
      void done.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
    });
  }

  /** Ends the set-up, unless an agent or a check still waits for it. The workspace opens without it. */
  stopUnwantedSetup() {
    if (this.waiters === 0) this.setupAbort.abort();
  }

  /** Ends the set-up for good. Whatever waits for it goes ahead, as after one that failed. */
  skipSetup() {
    this.isSetupSkipped = true;
    this.setupAbort.abort();
  }

  /** Returns the first failure, or null when every checkout is present and safe. `refusal`: no runner would take it. */
  async prepareAll(checkouts: Checkout[], refusal: RunnerUnavailable | null): Promise<WorkspaceFailure | null> {
    for (const [index, checkout] of checkouts.entries()) {
      const line = this.state.stages[index] as Restoration['stages'][number];
      const enter = async (stage: CheckoutStage) => {
        this.abort.signal.throwIfAborted();
        if (line.stage === stage) return;
        line.stage = stage;
        await this.publish({});
        if (isSetupStage(stage)) this.announceSetup();
      };
      const prepare = () => (refusal ? Promise.reject(refusal) : this.prepare(checkout, enter));
      const cause = await retryDuringOutage(this.abort.signal, prepare).catch((error): FailureCause => {
        this.abort.signal.throwIfAborted();
        this.log(`${messageOf(error)}\n`);
        return error instanceof RunnerUnavailable ? error.reason : 'checkout_failed';
      });
      const failure = cause && failureOf(cause, checkout.name, line.stage);
      // Its files are still with the runner that is gone.
      if (failure && refusal && isMade(checkout)) failure.recreatable = true;
      line.stage = failure ? 'failed' : 'ready';
      if (failure) return failure;
    }
    return null;
  }

  /** Fails if the claim no longer holds. */
  finish(failure: WorkspaceFailure | null) {
    const status = failure ? 'error' : 'ready';
    Object.assign(this.state, { status, failure });
    return this.publish({ status, ...(this.setupLog ? { setupLog: this.setupLog } : {}) });
  }

  private async prepare(checkout: Checkout, enter: (stage: CheckoutStage) => Promise<void>) {
    const { builder, host } = this.deps;
    const progress = {
      signal: this.abort.signal,
      setupSignal: this.setupAbort.signal,
      enter,
      log: (text: string) => this.log(text),
    };
    const recreates = this.state.operation === 'recreate_workspace';
    if (host.runners.isAsleep(checkout.workspace)) await enter('starting_container');
    if (checkout.workspace.placement) await host.runners.reach(checkout.workspace, progress);
    await enter(firstStage(checkout));
    const fault = isMade(checkout) ? await host.checkouts.inspect(checkout) : null;
    if (fault && (!recreates || fault === 'repository_missing' || isRunnerFailure(fault))) return fault;
    if (fault) await builder.giveUp(checkout);
    if (!isMade(checkout)) {
      await enter('checking_out');
      const cause = await builder.make(this.workspace, checkout, progress, recreates);
      if (cause) return cause;
    }
    if (checkout.mayLinkToOriginals) await builder.mendLinks(checkout, progress);
    if (needsSetup(checkout, this.request)) await this.setUp(checkout, progress);
    return null;
  }

  private async setUp(checkout: Checkout, progress: Progress) {
    const { builder, slots } = this.deps;
    const signal = progress.setupSignal;
    const stillDue = checkout.setup === 'freed' ? 'freed' : 'stopped';
    const work = () => builder.setUp(checkout, progress, () => (this.isSetupSkipped ? 'failed' : stillDue));
    // The wait counts as part of the set-up, so it can be skipped, and no panel waits for it.
    const onWait = () => progress.enter('setting_up');
    await slots.runJob({ taskId: this.request.taskId, purpose: 'setup', signal, onWait }, work).catch((error) => {
      if (error !== signal.reason) throw error;
      // The wait was ended. This runs nothing now, and records the set-up as stopped.
      return work();
    });
  }

  private async publish(fields: Partial<WorkspaceRow>) {
    const store = () =>
      this.deps.log.commit((tx) => updateWorkspace(tx, this.workspace, { ...fields, attempt: this.state }));
    if (await retryDuringOutage(this.abort.signal, store)) return;
    this.abort.abort(superseded());
    throw superseded();
  }

  private log(text: string) {
    this.setupLog = storableText((this.setupLog + stripVTControlCharacters(text)).slice(-limits.setupLogCharacters));
    this.deps.activity.tell(this.workspace.id, { type: 'setup_log', text: this.setupLog });
  }
}
