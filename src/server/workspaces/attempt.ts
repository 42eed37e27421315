import { stripVTControlCharacters } from 'node:util';
import { AppError, messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import {
  type CheckoutStage,
  type FailureCause,
  failureOf,
  type WorkspaceAttempt,
  type WorkspaceFailure,
  type WorkspaceOperation,
} from '@/domain/workspace';
import { outlast } from '../db/failure';
import { storableText } from '../db/storable';
import { worktreeFault } from '../git/worktree';
import type { EventLog } from '../live/event-log';
import type { Audience } from './audience';
import type { CheckoutBuilder } from './checkout-builder';
import { type Checkout, type Entry, isMade, updateWorkspace, type WorkspaceRow } from './workspace-row';

export const superseded = () => new AppError('conflict', 'The workspace was archived or closed while it was opening.');

/** The attempt as it is first published. */
export function beginAttempt(
  workspace: WorkspaceRow,
  checkouts: Checkout[],
  entry: Entry,
  recreates: boolean,
  now: Date,
): WorkspaceAttempt {
  let operation: WorkspaceOperation = checkouts.every(isMade) ? 'restore_workspace' : 'create_workspace';
  if (checkouts.some(({ stowed }) => stowed)) operation = 'unarchive_workspace';
  return {
    operation: recreates ? 'recreate_workspace' : operation,
    status: 'pending',
    taskId: entry.taskId,
    startedBy: entry.by,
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

/** One run through a workspace's checkouts, under one claim. Each stage is published as it begins. */
export class Attempt {
  readonly abort = new AbortController();
  setupLog = '';

  constructor(
    private readonly deps: { log: EventLog; builder: CheckoutBuilder; audience: Audience },
    readonly workspace: WorkspaceRow,
    private readonly state: WorkspaceAttempt,
  ) {}

  /** Returns the first failure, or null when every checkout is present and safe. */
  async run(checkouts: Checkout[]): Promise<WorkspaceFailure | null> {
    for (const [index, checkout] of checkouts.entries()) {
      const line = this.state.stages[index] as WorkspaceAttempt['stages'][number];
      const enter = async (stage: CheckoutStage) => {
        this.abort.signal.throwIfAborted();
        if (line.stage === stage) return;
        line.stage = stage;
        await this.publish({});
      };
      const cause = await outlast(this.abort.signal, () => this.prepare(checkout, enter)).catch(
        (error): FailureCause => {
          this.abort.signal.throwIfAborted();
          this.log(`${messageOf(error)}\n`);
          return 'checkout_failed';
        },
      );
      const failure = cause && failureOf(cause, checkout.name, line.stage);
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
    const { builder } = this.deps;
    const progress = { signal: this.abort.signal, enter, log: (text: string) => this.log(text) };
    const recreates = this.state.operation === 'recreate_workspace';
    await enter(firstStage(checkout));
    const fault = isMade(checkout) ? await worktreeFault(checkout) : null;
    if (fault && (!recreates || fault === 'repository_missing')) return fault;
    if (fault) await builder.giveUp(checkout);
    if (!isMade(checkout)) {
      await enter('checking_out');
      const cause = await builder.make(this.workspace, checkout, progress, recreates);
      if (cause) return cause;
    }
    if (checkout.setup === 'due') await builder.setUp(checkout, progress);
    return null;
  }

  private async publish(fields: Partial<WorkspaceRow>) {
    const store = () =>
      this.deps.log.commit((tx) => updateWorkspace(tx, this.workspace, { ...fields, attempt: this.state }));
    if (await outlast(this.abort.signal, store)) return;
    this.abort.abort(superseded());
    throw superseded();
  }

  private log(text: string) {
    this.setupLog = storableText((this.setupLog + stripVTControlCharacters(text)).slice(-limits.setupLogCharacters));
    this.deps.audience.tell(this.workspace.id, { type: 'setup_log', text: this.setupLog });
  }
}
