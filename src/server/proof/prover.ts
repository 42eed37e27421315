import { eq, isNotNull } from 'drizzle-orm';
import type { Logger } from 'pino';
import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { isActive } from '@/domain/task';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { Reconciler } from '../reconciler';
import { requestProof } from '../tasks/gate';
import { restsOnTree, type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import { byRule, transition } from '../tasks/transition';
import { lockWorkflow } from '../workflows/workflows';
import type { MergeResult } from '../workspaces/deliveries';
import type { WorkspaceRequest } from '../workspaces/workspace-row';
import { runBaselines } from './base-runs';
import { sendBackIfAllowed } from './fixes';
import { guardMerge } from './merge-guard';
import { type ProofDeps, ProofRun } from './proof-run';
import { noteOutsideEdit } from './stored-tree';
import { readTree } from './tree-state';

/** Does what a task's `proofDue` asks for. Like a session's runtime it follows the stored row, so a crash loses nothing. */
export class Prover {
  /** By workspace: two suites in one folder would disturb each other. */
  private readonly byWorkspace = new KeyedQueue();
  private readonly reconciler: Reconciler;
  private readonly running = new Map<string, { abort: AbortController; stage: 'tree' | 'base' }>();
  /** By task: the checks of a merge's result, which hold up the workspace's queue while they run. */
  private readonly merging = new Map<string, AbortController>();
  private readonly closing = new AbortController();

  constructor(private readonly deps: ProofDeps & { logger: Logger }) {
    const { log } = deps;
    this.reconciler = new Reconciler(deps, 'Could not check a task', (taskId) => this.reconcile(taskId));
    log.after('proof_due', ({ taskId }) => {
      // Baselines on the base commit can wait, while a person or an agent may be waiting for this run.
      if (this.running.get(taskId)?.stage === 'base') this.abort(taskId);
      this.reconciler.schedule(taskId);
    });
    log.during('task_ended', async ({ taskId, how }, tx) => {
      const task = how === 'completed' ? undefined : await tryLockTask(tx, taskId);
      // Ending the task ends its agents' turns, and each of those asks for the checks.
      if (task) tx.raise('proof_unwanted', { taskId });
    });
    log.during('files_restored', async ({ taskId }, tx) => {
      const task = await tryLockTask(tx, taskId);
      // As if run by hand, so that no failure goes to the agent.
      if (task && isActive(task.state) && restsOnTree(task)) await requestProof(tx, task, { rerun: true });
    });
    log.during('proof_unwanted', async ({ taskId }, tx) => {
      const task = await tryLockTask(tx, taskId);
      if (!task?.proofDue) return;
      if (task.proofDue.stage === 'tree') tx.raise('proof_dropped', { taskId });
      await updateTask(tx, task, { proofDue: null, runningCheckId: null });
    });
    log.after('proof_unwanted', ({ taskId }) => {
      this.abort(taskId);
      this.merging
        .get(taskId)
        ?.abort(new AppError('conflict', phrase`The task was ended while its merge was checked.`));
    });
    log.after('task_deleted', ({ id }) => this.abort(id));
  }

  async recover() {
    for (const { id } of await this.deps.log.db.select({ id: tasks.id }).from(tasks).where(isNotNull(tasks.proofDue)))
      this.reconciler.schedule(id);
  }

  close() {
    this.closing.abort();
    return this.reconciler.close();
  }

  async guardMerge(request: WorkspaceRequest, results: MergeResult[]) {
    const abort = new AbortController();
    this.merging.set(request.taskId, abort);
    try {
      await guardMerge(this.deps, request, results, AbortSignal.any([abort.signal, this.closing.signal]));
    } finally {
      this.merging.delete(request.taskId);
    }
  }

  /** Reads the files now, so that what is shown as proven still is. It runs no check. */
  async refresh(seen: TaskRow) {
    const { log } = this.deps;
    if (seen.archived || seen.proofDue?.stage === 'tree') return null;
    const files = await readTree(this.deps, seen, restsOnTree(seen) ? 'cached' : 'quick').catch(() => null);
    if (files && files.tree !== seen.tree) {
      await log.commit(async (tx) => {
        const task = await tryLockTask(tx, seen.id);
        if (task) await noteOutsideEdit(tx, task, { before: seen.tree, tree: files.tree });
      });
    }
    return files;
  }

  private abort(taskId: string) {
    this.running.get(taskId)?.abort.abort();
  }

  private async reconcile(taskId: string) {
    const read = async () => (await this.deps.log.db.select().from(tasks).where(eq(tasks.id, taskId)))[0];
    const workspaceId = (await read())?.workspaceId;
    if (workspaceId) await this.byWorkspace.run(workspaceId, async () => this.settle(await read()));
  }

  private async settle(task: TaskRow | undefined) {
    if (!task?.proofDue) return;
    const { ticket, stage } = task.proofDue;
    const state = { abort: new AbortController(), stage };
    const signal = AbortSignal.any([state.abort.signal, this.closing.signal]);
    this.running.set(task.id, state);
    const leave = this.deps.activity.markInUse(task.workspaceId);
    /** After a newer request, the files that this run read are out of date. */
    const ifStillDue = (work: (tx: Tx, current: TaskRow) => Promise<unknown>) =>
      this.deps.log.commit(async (tx) => {
        const current = await tryLockTask(tx, task.id);
        const isDue = current?.proofDue?.ticket === ticket;
        if (current && isDue) await work(tx, current);
        return isDue;
      });
    try {
      signal.throwIfAborted();
      const run = new ProofRun(this.deps, task, signal);
      if (stage === 'tree' && (await run.run()) === 'read') {
        if (!(await ifStillDue((tx, current) => conclude(tx, current, run)))) return;
      }
      state.stage = 'base';
      const files = stage === 'tree' ? run.files : await this.refresh(task);
      if (files) await runBaselines(this.deps, task, files, signal);
      await ifStillDue((tx, current) => updateTask(tx, current, { proofDue: null, runningCheckId: null }));
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.running.delete(task.id);
      leave();
    }
  }
}

/** Makes or refuses the move that waits for the checks, and sends a failure back to the agent. */
async function conclude(tx: Tx, task: TaskRow, run: ProofRun) {
  const { proofDue, pendingMove, queuedBy } = task;
  await updateTask(tx, task, {
    proofDue: proofDue && { ...proofDue, stage: 'base', rerun: false },
    runningCheckId: null,
  });
  if (pendingMove?.reason === 'checks') {
    const workflow = await lockWorkflow(tx, task);
    const step = workflow.steps.find(({ id }) => id === pendingMove.stepId);
    if (step) await transition(tx, workflow, task, { type: 'move', step }, { ...(queuedBy ?? byRule), isFresh: true });
  }
  if (!proofDue?.rerun) await sendBackIfAllowed(tx, task, run);
}
