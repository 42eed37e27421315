import type { Clock } from '@/common/clock';
import { type CheckStanding, fails } from '@/domain/assessment';
import type { Check } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { ofKind } from '@/domain/evidence';
import type { Commands } from '@/host/process/commands';
import { outageOf } from '../db/failure';
import { listChecks } from '../evidence/checks';
import { addEvidence, addFinding, assessTask, observed } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { agentWorksOn } from '../tasks/gate';
import { type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import type { ScratchCheckouts } from '../workspaces/scratch-checkouts';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import type { Workspaces } from '../workspaces/workspaces';
import { placeOfCheck } from './checks/place';
import { type RunnableCheck, runCheck } from './checks/run-check';
import { inspect } from './inspect';
import { readQuickly, readThoroughly } from './tree-readers';
import { look, type TreeState } from './tree-state';

/** Enough for a check that leaves a cache behind on its first run, and for one edit in the middle. */
const ROUNDS = 3;

export interface ProofDeps {
  log: EventLog;
  clock: Clock;
  commands: Commands;
  workspaces: Workspaces;
  scratch: ScratchCheckouts;
  activity: WorkspaceActivity;
  root: string;
}

export const isRunnable = (check: Check): check is Check & RunnableCheck => check.kind !== 'external';

/** One look at a task's files, with a run of every check that is due on them. */
export class ProofRun {
  sight: TreeState | null = null;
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
    const { id: taskId, projectId, proofDue, queuedBy } = this.task;
    const checks = await listChecks(log.db, this.task);
    const isAsked = proofDue?.rerun || this.isForGate || this.task.fixTree !== null;
    // The turn's end brings another look. Only the agent itself, or a person by hand, has checks run before that.
    const waitsForTurn =
      !proofDue?.rerun && !(this.isForGate && queuedBy?.by.kind === 'agent') && (await agentWorksOn(log.db, taskId));
    if (checks.length > 0 && waitsForTurn) return 'deferred';

    try {
      if (isAsked && checks.some(isRunnable))
        await workspaces.enter({ projectId, taskId, by: null, signal: this.signal });
      let changed = await this.lookAgain(checks);
      for (let round = 1; (isAsked || changed) && round <= ROUNDS; round++) {
        if (await this.runDue(round === ROUNDS)) break;
        changed = await this.lookAgain(checks);
      }
    } catch (error) {
      this.signal.throwIfAborted();
      // The prover tries again. It is no result of a check.
      if (outageOf(error)) throw error;
      await this.recordUnreadable(isAsked ? checks.filter(isRunnable) : [], messageOf(error));
    }
    return 'looked';
  }

  /** Stores the tree, the change and its findings. Returns whether there is any work to check. */
  private async lookAgain(checks: Check[]) {
    const { log, root } = this.deps;
    const sight = await look(log.db, root, this.task, checks.length > 0 ? readThoroughly : readQuickly);
    this.sight = sight;
    if (!sight) throw new Error('The task’s files cannot be read.');
    const { change, violations } = await inspect(sight, checks, { isSubtask: this.task.parentId !== null });
    return this.commit(async (tx, task) => {
      if (task.tree !== sight.tree) await setTree(tx, task, sight.tree);
      const last = ofKind((await assessTask(tx.db, task)).evidence, 'change').at(-1);
      const isNews = last
        ? last.tree !== sight.tree || last.change.commits[0]?.id !== change.commits[0]?.id
        : change.files > 0;
      if (isNews) await addEvidence(tx, task, observed, { kind: 'change', change });
      for (const violation of violations) await addFinding(tx, task, violation);
      return change.files > 0 || last !== undefined;
    });
  }

  /** Returns false if the files changed under a check, which ends the round. */
  private async runDue(isLastRound: boolean) {
    const { log, root, activity } = this.deps;
    const {
      sight,
      task: { id: taskId, projectId, workspaceId },
    } = this;
    if (!sight) return true;
    const { checks } = await assessTask(log.db, { ...this.task, tree: sight.tree });
    const checkouts = sight.sites.flatMap(({ checkout }) => checkout ?? []);
    for (const check of checks
      .filter((standing) => this.isDue(standing, sight))
      .map((standing) => standing.check)
      .filter(isRunnable)) {
      const { id: checkId, name } = check;
      await this.commit((tx, task) => updateTask(tx, task, { runningCheckId: checkId }));
      const onOutput = (text: string) => activity.show(workspaceId, { type: 'check_output', taskId, checkId, text });
      const { run, output } = await runCheck(this.deps, check, {
        ...placeOfCheck(check, sight.folder, checkouts),
        projectId,
        signal: this.signal,
        onOutput,
      }).finally(() => activity.show(workspaceId, null));
      const after = await look(log.db, root, this.task);
      const heldStill = after?.tree === sight.tree;
      this.ranChecks = true;
      this.ranOn.set(checkId, sight.tree);
      await this.commit(async (tx, task) => {
        const body = { kind: 'check', checkId, name, ...run } as const;
        await updateTask(tx, task, { runningCheckId: null });
        await addEvidence(tx, task, observed, heldStill ? body : { ...body, changedDuring: true }, {
          tree: sight.tree,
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
    this.sight = null;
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
