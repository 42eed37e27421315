import { and, eq, isNotNull } from 'drizzle-orm';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import { messageOf } from '@/domain/error';
import { isDueToBringIn } from '@/domain/intake';
import { storableText } from '@/domain/storable';
import { outageOf } from '../db/failure';
import { pullRequests } from '../db/schema/pull-requests';
import { tasks } from '../db/schema/tasks';
import { Reconciler } from '../reconciler';
import { type BringInDeps, bringIn, isDue, whileDue } from './bring-in';
import { updateProvenPull } from './pull-task';

export interface PullCheckoutsDeps extends BringInDeps {
  clock: Clock;
  logger: Logger;
}

/** Has each new commit of a proven pull request brought in. It follows the stored task, so a crash loses nothing. */
export class PullCheckouts {
  private readonly reconciler: Reconciler;
  /** By task. A try that waits will read the task anew, so it stands for every later request too. */
  private readonly waiting = new Map<string, { triesAgain: boolean }>();
  private readonly running = new Map<string, AbortController>();
  private readonly closing = new AbortController();

  constructor(private readonly deps: PullCheckoutsDeps) {
    const { log } = deps;
    this.reconciler = new Reconciler(deps, 'Could not bring in a pull request', (taskId) => this.reconcile(taskId));
    log.after('task_published', ({ task: { id, provesPull } }) => {
      if (provesPull && isDueToBringIn(provesPull)) this.schedule(id, { triesAgain: false });
    });
    log.after('task_ended', ({ taskId, how }) => {
      if (how !== 'completed') this.running.get(taskId)?.abort();
    });
    log.after('task_deleted', ({ id }) => this.running.get(id)?.abort());
  }

  /** Takes up all that are due, those that met a problem too: in one repository, or after a start in all. */
  async resume(repositoryId?: string) {
    const inRepository = repositoryId ? eq(pullRequests.repositoryId, repositoryId) : undefined;
    const rows = await this.deps.db
      .select({ task: tasks, state: pullRequests.state })
      .from(pullRequests)
      .innerJoin(tasks, eq(tasks.id, pullRequests.taskId))
      .where(and(isNotNull(tasks.provesPull), eq(tasks.archived, false), inRepository));
    for (const { task, state } of rows) if (isDue(task)) this.schedule(task.id, { triesAgain: state === 'open' });
  }

  drain() {
    return this.reconciler.drain();
  }

  close() {
    this.closing.abort();
    return this.reconciler.close();
  }

  private schedule(taskId: string, { triesAgain }: { triesAgain: boolean }) {
    const earlier = this.waiting.get(taskId);
    this.waiting.set(taskId, { triesAgain: triesAgain || earlier?.triesAgain === true });
    if (!earlier) this.reconciler.schedule(taskId);
  }

  private async reconcile(taskId: string) {
    const { triesAgain = false } = this.waiting.get(taskId) ?? {};
    this.waiting.delete(taskId);
    const [task] = await this.deps.db.select().from(tasks).where(eq(tasks.id, taskId));
    if (!task?.provesPull || !isDue(task) || (task.provesPull.problem !== null && !triesAgain)) return;

    const { latest } = task.provesPull;
    const abort = new AbortController();
    const signal = AbortSignal.any([abort.signal, this.closing.signal]);
    this.running.set(taskId, abort);
    try {
      await bringIn(this.deps, task, task.provesPull, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (outageOf(error)) throw error;
      const problem = storableText(messageOf(error));
      await whileDue(this.deps.log, taskId, latest, async (tx, current) => {
        if (current.provesPull?.problem !== problem) await updateProvenPull(tx, current, { problem });
      });
    } finally {
      this.running.delete(taskId);
    }
  }
}
