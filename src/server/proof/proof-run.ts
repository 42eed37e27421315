import { type CheckStanding, fails } from '@/domain/assessment';
import type { Check } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { ofKind } from '@/domain/evidence';
import type { Slots } from '../capacity/slots';
import { outageOf } from '../db/failure';
import { listChecks } from '../evidence/checks';
import { addEvidence, addFinding, assessTask, observed } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { agentWorksOn } from '../tasks/gate';
import { type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import { hasFreedCheckout, startFolderOf } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import type { CheckDeps, RunnableCheck } from './checks/run-check';
import { runChecks } from './checks/run-checks';
import { inspect } from './inspect';
import { readTree, type TreeDeps, type TreeState } from './tree-state';

/** Enough for a check that leaves a cache behind on its first run, and for one edit in the middle. */
const ROUNDS = 3;

export interface ProofDeps extends CheckDeps, TreeDeps {
  log: EventLog;
  workspaces: Workspaces;
  activity: WorkspaceActivity;
  slots: Slots;
}

export const isRunnable = (check: Check): check is Check & RunnableCheck => check.kind !== 'external';

/** Reads a task's files, and runs every check that is due on them. */
export class ProofRun {
  files: TreeState | null = null;
  /** Whether any check ran, or was found unable to. */
  ranChecks = false;
  private readonly ranOn = new Map<string, string>();

  constructor(
    private readonly deps: ProofDeps,
    private readonly task: TaskRow,
    private readonly signal: AbortSignal,
  ) {}

  /** The gate wants a result for every check, and gives one that failed another chance. */
  private get isForGate() {
    return this.task.pendingMove?.reason === 'checks';
  }

  async run() {
    const { log, workspaces } = this.deps;
    const { id: taskId, projectId, workspaceId, proofDue, queuedBy } = this.task;
    const checks = await listChecks(log.db, this.task);
    const isAsked = proofDue?.rerun || this.isForGate || this.task.fixTree !== null;
    // The files are read again when the turn ends. Only the agent itself, or a person by hand, has checks run before that.
    const waitsForTurn =
      !proofDue?.rerun && !(this.isForGate && queuedBy?.by.kind === 'agent') && (await agentWorksOn(log.db, taskId));
    if (checks.length > 0 && waitsForTurn) return 'deferred';

    try {
      if (checks.some(isRunnable) && (isAsked || (await hasFreedCheckout(log.db, workspaceId))))
        await workspaces.enter({ projectId, taskId, by: null, signal: this.signal });
      let changed = await this.readFiles(checks);
      for (let round = 1; (isAsked || changed) && round <= ROUNDS; round++) {
        if (await this.runDue(round === ROUNDS)) break;
        changed = await this.readFiles(checks);
      }
    } catch (error) {
      this.signal.throwIfAborted();
      // The prover tries again. It is no result of a check.
      if (outageOf(error)) throw error;
      await this.recordUnreadable(isAsked ? checks.filter(isRunnable) : [], messageOf(error));
    }
    return 'read';
  }

  /** Stores the tree, the change and its findings. Returns whether there is any work to check. */
  private async readFiles(checks: Check[]) {
    const files = await readTree(this.deps, this.task, checks.length > 0 ? 'thorough' : 'quick');
    this.files = files;
    if (!files) throw new Error('The task’s files cannot be read.');
    const isSubtask = this.task.parentId !== null;
    const { change, violations } = await inspect(this.deps.host.trees, files, checks, { isSubtask });
    return this.commit(async (tx, task) => {
      if (task.tree !== files.tree) await setTree(tx, task, files.tree);
      const last = ofKind((await assessTask(tx.db, task)).evidence, 'change').at(-1);
      const isNews = last
        ? last.tree !== files.tree || last.change.commits[0]?.id !== change.commits[0]?.id
        : change.files > 0;
      if (isNews) await addEvidence(tx, task, observed, { kind: 'change', change });
      for (const violation of violations) await addFinding(tx, task, violation);
      return change.files > 0 || last !== undefined;
    });
  }

  /** Returns false if the files changed under a check, which ends the round. */
  private async runDue(isLastRound: boolean) {
    const { log, activity, slots } = this.deps;
    const { files, signal } = this;
    const { id: taskId, workspaceId } = this.task;
    if (!files) return true;
    const { checks } = await assessTask(log.db, { ...this.task, tree: files.tree });
    const due = checks
      .filter((standing) => this.isDue(standing, files))
      .map((standing) => standing.check)
      .filter(isRunnable);
    const checkouts = files.parts.flatMap(({ checkout }) => checkout ?? []);
    const target = { workspace: files.workspace, checkouts, startFolder: startFolderOf(files.folder, checkouts) };
    const results = runChecks(this.deps, due, target, {
      signal,
      // Reading a file or asking an address costs the host next to nothing.
      inSlot: ({ kind }, run) => (kind === 'command' ? slots.runJob({ taskId, purpose: 'check', signal }, run) : run()),
      onStart: ({ id }) => this.commit((tx, task) => updateTask(tx, task, { runningCheckId: id })),
      onOutput: ({ id: checkId }, text) =>
        activity.show(workspaceId, text === null ? null : { type: 'check_output', taskId, checkId, text }),
    });
    for await (const { check, run, output } of results) {
      const { id: checkId, name } = check;
      const after = await readTree(this.deps, this.task);
      const heldStill = after?.tree === files.tree;
      this.ranChecks = true;
      this.ranOn.set(checkId, files.tree);
      await this.commit(async (tx, task) => {
        const body = { kind: 'check', checkId, name, ...run } as const;
        await updateTask(tx, task, { runningCheckId: null });
        await addEvidence(tx, task, observed, heldStill ? body : { ...body, changedDuring: true }, {
          tree: files.tree,
          output,
        });
        if (heldStill || !isLastRound) return;
        await setTree(tx, task, after?.tree ?? null);
        const detail = 'The files changed during each run. If the check writes them itself, add them to .gitignore.';
        await addEvidence(tx, task, observed, { ...body, status: 'error', detail });
      });
      if (!heldStill) return isLastRound;
    }
    return true;
  }

  private isDue(standing: CheckStanding, { tree }: TreeState) {
    if (standing.status === 'stale' || standing.status === 'unrun') return true;
    if (this.ranOn.get(standing.check.id) === tree) return false;
    // What an ignored file holds, or an address answers, can change while the tree does not. So can an agent's fix.
    const looksBeyondTree = standing.check.kind !== 'command';
    if (this.task.proofDue?.rerun || (this.isForGate && looksBeyondTree)) return true;
    return fails(standing) && (this.isForGate || this.task.fixTree !== null);
  }

  private async recordUnreadable(checks: Check[], cause: string) {
    this.files = null;
    this.ranChecks = checks.length > 0;
    await this.commit(async (tx, task) => {
      if (task.tree !== null) await setTree(tx, task, null);
      for (const { id: checkId, name } of checks) {
        await addEvidence(tx, task, observed, {
          kind: 'check',
          checkId,
          name,
          status: 'error',
          detail: `It could not run: ${cause}`,
        });
      }
    });
  }

  private commit<Result>(work: (tx: Tx, task: TaskRow) => Promise<Result>) {
    return this.deps.log.commit(async (tx) => {
      this.signal.throwIfAborted();
      const task = await tryLockTask(tx, this.task.id);
      return task && work(tx, task);
    });
  }
}

export async function setTree(tx: Tx, task: TaskRow, tree: string | null) {
  await updateTask(tx, task, { tree });
  tx.raise('proof_changed', { taskId: task.id });
}
