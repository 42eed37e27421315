import { eq, isNotNull } from 'drizzle-orm';
import type { Logger } from 'pino';
import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { isActive } from '@/domain/task';
import { tasks } from '../db/schema/tasks';
import type { Tx } from '../live/event-log';
import { requestProof } from '../tasks/gate';
import { type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import { byRule, transition } from '../tasks/transition';
import { lockWorkflow } from '../workflows/workflows';
import type { MergeResult } from '../workspaces/deliveries';
import type { WorkspaceRequest } from '../workspaces/workspace-row';
import { sendBackIfAllowed } from './fixes';
import { type ProofDeps, ProofRun, setTree } from './proof-run';
import { guardMerge, runBaselines } from './scratch-runs';
import { readQuickly, TreeCache } from './tree-readers';
import { look } from './tree-state';

const RETRY_MS = 1000;

/** Does what a task's `proofDue` asks for. Like a session's runtime it follows the stored row, so a crash loses nothing. */
export class Prover {
  /** By workspace: two suites in one folder would disturb each other. */
  private readonly queue = new KeyedQueue();
  private readonly running = new Map<string, { abort: AbortController; stage: 'tree' | 'base' }>();
  /** By task: the checks of a merge's result, which hold the workspace's lane while they run. */
  private readonly merging = new Map<string, AbortController>();
  private readonly trees = new TreeCache();
  private readonly closing = new AbortController();

  constructor(private readonly deps: ProofDeps & { logger: Logger }) {
    const { log } = deps;
    log.after('proof_due', ({ taskId }) => {
      // The base commit can wait; a person or an agent may be waiting for this.
      if (this.running.get(taskId)?.stage === 'base') this.abort(taskId);
      this.schedule(taskId);
    });
    log.during('task_ended', async ({ taskId, how }, tx) => {
      const task = how === 'completed' ? undefined : await tryLockTask(tx, taskId);
      // Ending the task ends its agents' turns, and each of those asks for a look.
      if (task) tx.raise('proof_unwanted', { taskId });
    });
    log.during('files_restored', async ({ taskId }, tx) => {
      const task = await tryLockTask(tx, taskId);
      // As if run by hand, so that no failure goes to the agent.
      if (task && isActive(task.state) && task.proof.checks > 0) await requestProof(tx, task, { rerun: true });
    });
    log.during('proof_unwanted', async ({ taskId }, tx) => {
      const task = await tryLockTask(tx, taskId);
      if (task?.proofDue) await updateTask(tx, task, { proofDue: null, runningCheckId: null });
    });
    log.after('proof_unwanted', ({ taskId }) => {
      this.abort(taskId);
      this.merging.get(taskId)?.abort(new AppError('conflict', 'The task was ended while its merge was checked.'));
    });
    log.after('standing_changed', ({ before, after }) => before && !after && this.abort(before.id));
  }

  async recover() {
    await this.deps.scratch.recover();
    for (const { id } of await this.deps.log.db.select({ id: tasks.id }).from(tasks).where(isNotNull(tasks.proofDue)))
      this.schedule(id);
  }

  close() {
    this.closing.abort();
    return this.queue.drain();
  }

  async guardMerge(entry: WorkspaceRequest, results: MergeResult[]) {
    const abort = new AbortController();
    this.merging.set(entry.taskId, abort);
    try {
      await guardMerge(this.deps, entry, results, AbortSignal.any([abort.signal, this.closing.signal]));
    } finally {
      this.merging.delete(entry.taskId);
    }
  }

  /** Looks at the files now, so that what is shown as proven still is. It runs no check. */
  async refresh(seen: TaskRow) {
    const { log, root } = this.deps;
    if (seen.archived || seen.proofDue?.stage === 'tree') return null;
    const readTree = seen.proof.checks > 0 ? this.trees.read : readQuickly;
    const sight = await look(log.db, root, seen, readTree).catch(() => null);
    if (sight && sight.tree !== seen.tree) {
      await log.commit(async (tx) => {
        const task = await tryLockTask(tx, seen.id);
        if (task?.tree === seen.tree && task.proofDue?.stage !== 'tree') await setTree(tx, task, sight.tree);
      });
    }
    return sight;
  }

  private abort(taskId: string) {
    this.running.get(taskId)?.abort.abort();
  }

  private schedule(taskId: string) {
    const { log, logger, clock } = this.deps;
    const read = async () => (await log.db.select().from(tasks).where(eq(tasks.id, taskId)))[0];
    if (this.closing.signal.aborted) return;
    this.queue
      .run(taskId, async () => {
        const workspaceId = (await read())?.workspaceId;
        if (workspaceId) await this.queue.run(workspaceId, async () => this.settle(await read()));
      })
      .catch((error) => {
        logger.error({ err: error, taskId }, 'Could not check a task');
        clock.after(RETRY_MS, () => this.schedule(taskId));
      });
  }

  private async settle(task: TaskRow | undefined) {
    if (!task?.proofDue) return;
    const { ticket, stage } = task.proofDue;
    const state = { abort: new AbortController(), stage };
    const signal = AbortSignal.any([state.abort.signal, this.closing.signal]);
    this.running.set(task.id, state);
    const leave = this.deps.activity.markInUse(task.workspaceId);
    /** A newer request makes this run's view of the files an old one. */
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
      if (stage === 'tree' && (await run.run()) === 'looked') {
        if (!(await ifStillDue((tx, current) => conclude(tx, current, run)))) return;
      }
      state.stage = 'base';
      const sight = stage === 'tree' ? run.sight : await this.refresh(task);
      if (sight) await runBaselines(this.deps, task, sight, signal);
      await ifStillDue((tx, current) => updateTask(tx, current, { proofDue: null, runningCheckId: null }));
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.running.delete(task.id);
      leave();
    }
  }
}

/** Gives the gate its answer, and the agent its failure. */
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
