import { newId } from '@/common/id';
import { type Actor, requireRole } from '@/domain/access';
import { canRetry } from '@/domain/attempt-lifecycle';
import type { AttemptCommand, DecideApprovalInput, PlanInput, RequestApprovalInput } from '@/domain/control-input';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Programs } from '../agents/programs';
import type { EventLog } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import type { TreeDeps } from '../proof/tree-state';
import { adoptTask } from '../tasks/adopt';
import { findTaskRow, lockTask } from '../tasks/task-row';
import { decideApproval, requestApproval } from './approvals';
import { findAttempt, type LockedAttempt, lockAttempt } from './attempt-row';
import type { ControlQueries } from './control-queries';
import { endAttempt } from './endings';
import { freeze } from './freeze';
import { createContractTask, planAttempt } from './plan';
import { type Author, requireRevision } from './records';
import type { AttemptRunner } from './runner';

/** What a person can do with contracts. Each command returns the attempt as it then stands. */
export class ControlCommands {
  constructor(
    private readonly log: EventLog,
    private readonly deps: TreeDeps & { programs: Programs; runner: AttemptRunner; queries: ControlQueries },
  ) {}

  async plan(actor: Actor, input: PlanInput) {
    requireRole(actor, 'member');
    const { root, queries } = this.deps;
    const { db } = this.log;
    const { projectId } = actor;
    const { objective, agentId, workspaceId = null, taskId, budget, requestKey } = input;
    const request = { projectId, operation: 'control.plan', input };
    const earlier = await earlierResult<{ id: string }>(db, request);
    if (earlier) return queries.attempt(actor, earlier.id);

    const terms = { objective, agentId, workspaceId, budget, mode: input.envelope.mutation_mode };
    const frozen = await freeze(this.deps, projectId, terms, taskId ? await findTaskRow(db, projectId, taskId) : null);
    const { id } = await commitOnce(this.log, request, async (tx) => {
      const task = taskId
        ? await lockTask(tx, projectId, taskId)
        : await createContractTask(tx, actor, terms, { root, folder: frozen.root ?? undefined });
      await adoptTask(tx, task, actor, frozen.root);
      const plan = {
        contractId: newId('contract'),
        number: 1,
        terms,
        frozen,
        needsApproval: terms.mode !== 'read_only',
      };
      return { id: await planAttempt(tx, task, plan, { person: actor, requestKey }) };
    });
    return queries.attempt(actor, id);
  }

  requestApproval(actor: Actor, input: RequestApprovalInput) {
    return this.change(actor, 'control.request', input, (locked, author) =>
      requestApproval(locked, input.expiresInSeconds, author),
    );
  }

  decideApproval(actor: Actor, input: DecideApprovalInput) {
    return this.change(actor, 'control.decide', input, (locked, author) => decideApproval(locked, input, author));
  }

  async launch(actor: Actor, input: AttemptCommand) {
    requireRole(actor, 'member');
    const attempt = await findAttempt(this.log.db, actor.projectId, input.id);
    await this.deps.runner.launch(attempt, input, { person: actor, requestKey: input.requestKey });
    return this.deps.queries.attempt(actor, attempt.id);
  }

  cancel(actor: Actor, input: AttemptCommand) {
    return this.change(actor, 'control.cancel', input, async (locked, author) => {
      await endAttempt(locked, 'cancelled', { author });
      if (locked.attempt.ending !== 'cancelled') throw new AppError('conflict', phrase`The attempt has already ended.`);
    });
  }

  /** A new attempt under the same contract, frozen anew. It starts nothing, and no approval carries over. */
  async retry(actor: Actor, input: AttemptCommand) {
    requireRole(actor, 'member');
    const { db } = this.log;
    const { projectId } = actor;
    const earlier = await earlierResult<{ id: string }>(db, { projectId, operation: 'control.retry', input });
    if (earlier) return this.deps.queries.attempt(actor, earlier.id);
    const { id, terms, taskId, contractId, number } = await findAttempt(db, projectId, input.id);
    const frozen = await freeze(this.deps, projectId, terms, await findTaskRow(db, projectId, taskId));

    return this.change(actor, 'control.retry', input, async (locked, author) => {
      const { tx, task, attempt } = locked;
      const newest = await findAttempt(tx.db, projectId, contractId);
      if (newest.id !== id || attempt.id !== id)
        throw new AppError('conflict', phrase`It was already retried, as ${newest.id}.`);
      if (!canRetry(attempt))
        throw new AppError('precondition', phrase`The attempt has not ended. Wait for it, or cancel it.`);
      await endAttempt(locked, 'cancelled', { author });
      const needsApproval = attempt.approval !== 'unneeded';
      return {
        id: await planAttempt(tx, task, { contractId, number: number + 1, terms, frozen, needsApproval }, author),
      };
    });
  }

  async reconcile(actor: Actor) {
    requireRole(actor, 'member');
    return { lost: await this.deps.runner.settleLost(actor.projectId) };
  }

  private async change(
    actor: Actor,
    operation: string,
    input: AttemptCommand,
    work: (locked: LockedAttempt, author: Author) => Promise<{ id: string }> | Promise<void>,
  ) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    const { id } = await commitOnce(this.log, { projectId, operation, input }, async (tx) => {
      const locked = await lockAttempt(tx, projectId, input.id);
      requireRevision(locked.attempt, input.expectedRevision);
      return (await work(locked, { person: actor, requestKey: input.requestKey })) ?? { id: locked.attempt.id };
    });
    return this.deps.queries.attempt(actor, id);
  }
}
