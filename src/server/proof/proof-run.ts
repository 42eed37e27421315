import { type CheckStanding, fails } from '@/domain/assessment';
import type { Check, CheckPlace } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { ofKind } from '@/domain/evidence';
import type { TreeReading } from '@/host/host';
import type { Slots } from '../capacity/slots';
import { outageOf } from '../db/failure';
import { listChecks } from '../evidence/checks';
import { addEvidence, addFinding, assessTask, observed } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { agentWorksOn } from '../tasks/gate';
import { restsOnTree, type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import { hasFreedCheckout, listCheckouts } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import { markCheckedTurn } from './checked-turns';
import type { CheckDeps, RunnableCheck } from './checks/run-check';
import { type ConfirmingDeps, confirmBases, rememberForks } from './confirm-base';
import type { Baselines } from './four-runs/baselines';
import { CheckRuns } from './four-runs/check-runs';
import { CleanRuns, type OwnedCheck } from './four-runs/clean-runs';
import type { RaceRuns } from './four-runs/race-runs';
import { recordResult } from './four-runs/record-runs';
import { inspect } from './inspect';
import { setTree } from './stored-tree';
import { readTree, requireTree, type TreeDeps, type TreeState } from './tree-state';

/** Enough for a check that leaves a cache behind on its first run, and for one edit in the middle. */
const ROUNDS = 3;

export interface ProofDeps extends CheckDeps, TreeDeps, ConfirmingDeps {
  log: EventLog;
  workspaces: Workspaces;
  activity: WorkspaceActivity;
  slots: Slots;
  baselines: Baselines;
  raceRuns: RaceRuns;
}

export const isRunnable = (check: Check): check is Check & RunnableCheck => check.kind !== 'external';

/** Reads a task's files, and runs every check that is due on them. */
export class ProofRun {
  files: TreeState | null = null;
  /** Whether any check ran, or was found unable to. */
  ranChecks = false;
  private runs: CheckRuns | null = null;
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

  private get isAskedByAgent() {
    return this.isForGate && this.task.queuedBy?.by.kind === 'agent';
  }

  /**
   * The gate and a person's request trust no file's size and date. After a turn, a clean checkout holds exactly the tree
   * that was read, so an edit that git overlooks cannot help a check there.
   */
  private readingFor(place: CheckPlace): TreeReading {
    if (this.isForGate || this.task.proofDue?.rerun) return 'thorough';
    return place === 'clean' ? 'quick' : 'thorough';
  }

  async run() {
    const { log, workspaces } = this.deps;
    const { id: taskId, projectId, workspaceId, proofDue } = this.task;
    const checks = await listChecks(log.db, this.task);
    const isAsked = proofDue?.rerun || this.isForGate || this.task.fixTree !== null;
    // The files are read again when the turn ends. Only the agent itself, or a person by hand, has checks run before that.
    const waitsForTurn = !proofDue?.rerun && !this.isAskedByAgent && (await agentWorksOn(log.db, taskId));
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
      // This error is no result of a check, so it goes to the prover, which tries again.
      if (outageOf(error)) throw error;
      await this.recordUnreadable(isAsked ? checks.filter(isRunnable) : [], messageOf(error));
    }
    return 'read';
  }

  /** The base is confirmed meanwhile, since that seldom needs a fetch. After one, the files are judged anew. */
  private async inspectFiles(checks: Check[], reading: TreeReading) {
    const { deps } = this;
    const isSubtask = this.task.parentId !== null;
    for (let mayFetch = true; ; mayFetch = false) {
      const files = await requireTree(deps, this.task, reading);
      this.files = files;
      const [found, hasFetched] = await Promise.all([
        inspect(deps.host.trees, files, checks, { isSubtask }),
        mayFetch && confirmBases(deps, files.parts),
      ]);
      if (hasFetched) continue;
      await rememberForks(deps.db, files.parts);
      return { files, ...found };
    }
  }

  /** Stores the tree, the change and its findings. Returns whether there is any work to check. */
  private async readFiles(checks: Check[]) {
    const { deps, signal } = this;
    const { projectId, workspaceId, entrantOfId: raceId, proofDue } = this.task;
    const sharing = raceId ? deps.raceRuns.of({ projectId, raceId }, { isRerun: proofDue?.rerun }) : undefined;
    const clean = new CleanRuns(deps, await listCheckouts(deps.db, workspaceId), signal, sharing);
    const isAllClean = checks.every((check) => clean.placeOf(check) === 'clean');
    // Start the look-up while the files are read. If it fails, the run that needs it gets the error.
    if (isAllClean && checks.length > 0) clean.recipe().catch(() => {});
    const isExact = checks.length > 0 || restsOnTree(this.task);
    const reading = isExact ? this.readingFor(isAllClean ? 'clean' : 'workspace') : 'quick';
    const { files, change, violations, work } = await this.inspectFiles(checks, reading);
    const options = { files, signal, retriesBaselines: proofDue?.rerun };
    this.runs = new CheckRuns(deps, clean, work, options);
    return this.commit(async (tx, task) => {
      if (task.tree !== files.tree) await setTree(tx, task, files.tree);
      const last = ofKind((await assessTask(tx.db, task)).evidence, 'change').at(-1);
      const isNews = last
        ? last.tree !== files.tree || last.change.commits[0]?.id !== change.commits[0]?.id
        : change.files > 0;
      if (isNews) await addEvidence(tx, task, observed, { kind: 'change', change });
      for (const violation of violations) await addFinding(tx, task, violation);
      const hasWork = change.files > 0 || last !== undefined;
      if (checks.length > 0 && hasWork) await markCheckedTurn(tx, task, files.tree);
      return hasWork;
    });
  }

  /** Returns false if the files changed under a check, which ends the round. */
  private async runDue(isLastRound: boolean) {
    const { files, runs } = this;
    if (!files || !runs) return true;
    const { checks } = await assessTask(this.deps.log.db, { ...this.task, tree: files.tree });
    const due = checks
      .filter((standing) => this.isDue(standing, files, runs))
      .map((standing) => standing.check)
      .filter(isRunnable);
    for (const check of due) {
      const outcome = await this.runOne(check, runs);
      const after = await readTree(this.deps, this.task, this.readingFor(outcome.ranIn));
      const heldStill = after?.tree === files.tree;
      this.ranChecks = true;
      this.ranOn.set(check.id, files.tree);
      await this.commit(async (tx, task) => {
        const { sandboxed } = files.workspace;
        await updateTask(tx, task, { runningCheckId: null });
        await recordResult(tx, task, check, outcome, { tree: files.tree, base: runs.base, sandboxed, heldStill });
        if (heldStill || !isLastRound) return;
        await setTree(tx, task, after?.tree ?? null);
        if (await this.isCheckedAgainSoon(tx, task)) return;
        await addEvidence(tx, task, observed, {
          kind: 'check',
          checkId: check.id,
          name: check.name,
          status: 'error',
          cause: 'other',
          detail: 'The files changed during each run. If a program keeps writing them, add them to .gitignore.',
          ranIn: outcome.ranIn,
          sandboxed,
        });
      });
      if (!heldStill) return isLastRound;
    }
    return true;
  }

  /** An agent at work changes the files by right, and the end of its turn asks for the checks again. */
  private async isCheckedAgainSoon(tx: Tx, current: TaskRow) {
    if (current.proofDue?.ticket !== this.task.proofDue?.ticket) return true;
    return !this.isAskedByAgent && agentWorksOn(tx.db, current.id);
  }

  private runOne(check: OwnedCheck, runs: CheckRuns) {
    const { activity, slots } = this.deps;
    const { id: taskId, workspaceId } = this.task;
    const { id: checkId } = check;
    const run = async () => {
      await this.commit((tx, task) => updateTask(tx, task, { runningCheckId: checkId }));
      return runs
        .run(check, (text) => activity.show(workspaceId, { type: 'check_output', taskId, checkId, text }))
        .finally(() => activity.show(workspaceId, null));
    };
    // Reading a file or asking an address costs the host next to nothing.
    return check.kind === 'command' ? slots.runJob({ taskId, purpose: 'check', signal: this.signal }, run) : run();
  }

  private isDue(standing: CheckStanding, { tree }: TreeState, runs: CheckRuns) {
    if (standing.status === 'stale' || standing.status === 'unrun') return true;
    if (this.ranOn.get(standing.check.id) === tree) return false;
    // A pass in CI, or in an earlier release, came with no comparison. Nor does one count from before the checks moved.
    if (standing.result?.ranIn !== runs.clean.placeOf(standing.check) && !fails(standing)) return true;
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
          cause: 'other',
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
