import { and, eq } from 'drizzle-orm';
import { Alarm } from '@/common/clock';
import { type AttemptEnding, endingText } from '@/domain/attempt-lifecycle';
import type { AttemptCommand } from '@/domain/control-input';
import { AppError } from '@/domain/error';
import { phrase, tablePhrase } from '@/domain/phrase';
import type { FolderRef } from '@/host/host';
import { contractAttempts } from '../db/schema/control';
import { tasks } from '../db/schema/tasks';
import { workspaces } from '../db/schema/workspaces';
import { commitOnce, earlierResult } from '../live/request-key';
import { readTree, type TreeDeps } from '../proof/tree-state';
import { Reconciler } from '../reconciler';
import type { Runtimes } from '../sessions/runtimes';
import type { TaskRow } from '../tasks/task-row';
import { unblockTask } from '../tasks/transition';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import { findWorkspace } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import { describeChange, forgetFiles, readAttemptTrees, treeOf } from './attempt-files';
import {
  type AttemptRow,
  applyToAttempt,
  isUnderWay,
  type LockedAttempt,
  lockAttempt,
  readAttempt,
  tryLockAttempt,
  updateAttempt,
} from './attempt-row';
import { type CommandDeps, runCommandAttempt } from './command-attempt';
import { endAttempt, exhaust, finishAttempt } from './endings';
import { readGit } from './freeze';
import { findDrift, requireFreeFolder, requireReady } from './preflight';
import { type Author, requireRevision } from './records';
import { startSession } from './session-attempt';

const RETRY_MS = 1000;

export interface RunnerDeps extends CommandDeps, TreeDeps {
  workspaces: Workspaces;
  activity: WorkspaceActivity;
  runtimes: Runtimes;
}

interface Watch {
  attempt: AttemptRow;
  stop: AbortController;
  deadline: Alarm;
  /** Settles once a plain command is gone and its ending stored. A session's runtime ends its own process. */
  done?: Promise<void>;
  leave(): void;
}

/** Launches attempts, and follows each to its end. One that is stored as running, but not followed here, is lost. */
export class AttemptRunner {
  private readonly watches = new Map<string, Watch>();
  /** By attempt: its launch, finish and reconciliation never overlap. */
  private readonly reconciler: Reconciler;
  /** By attempt: ends the workspace's set-up that its launch waits for. */
  private readonly preparations = new Map<string, AbortController>();
  private readonly closing = new AbortController();

  constructor(private readonly deps: RunnerDeps) {
    this.reconciler = new Reconciler(deps, 'Could not finish an attempt', (id) => this.finish(id));
    deps.log.after('attempt_ending', ({ attemptId }) => {
      this.preparations
        .get(attemptId)
        ?.abort(new AppError('conflict', phrase`The attempt was ended before it launched.`));
      this.reconciler.schedule(attemptId);
    });
    deps.log.after('task_deleted', ({ id: deletedId }) => {
      for (const [id, { attempt }] of this.watches) if (attempt.taskId === deletedId) this.reconciler.schedule(id);
    });
  }

  async launch({ id, projectId }: AttemptRow, input: AttemptCommand, author: Author) {
    const { log } = this.deps;
    const request = { projectId, operation: 'control.launch', input };
    const { refusal } = await this.reconciler.exclusively(id, async () => {
      const earlier = await earlierResult<{ refusal: AttemptEnding | null }>(log.db, request);
      if (earlier) return earlier;
      const vet = async (locked: LockedAttempt) => {
        requireRevision(locked.attempt, input.expectedRevision);
        await requireReady(locked);
        return { ...locked, drift: await findDrift(locked) };
      };
      // Vetted once before any workspace is made, and again in the change that launches.
      const { first, start } = await this.untilEnded(id, async (signal) => {
        const locked = await log.commit(async (tx) => vet(await lockAttempt(tx, projectId, id)));
        return { first: locked, start: locked.drift ? null : await this.prepare(locked.task, locked.attempt, signal) };
      });

      let hasBegun = false;
      const result = await commitOnce(log, request, async (tx) => {
        const locked = await vet(await lockAttempt(tx, projectId, id));
        const drift = first.drift ?? locked.drift;
        if (drift || !start) {
          await endAttempt(locked, drift ?? 'workspace_changed', { author });
          return { refusal: locked.attempt.ending };
        }
        await requireFreeFolder(locked, start.folder.path);
        await begin(locked, start, author);
        hasBegun = true;
        return { refusal: null };
      });
      if (start && hasBegun && !result.refusal) this.watch(first.task, first.attempt, start.folder);
      return result;
    });
    if (refusal)
      throw new AppError(
        'precondition',
        phrase`Preflight refused. ${tablePhrase(endingText[refusal])} Retry plans it anew.`,
      );
  }

  /** Settles the attempts that are on record as running, but that this server is not running. Returns their ids. */
  async settleLost(projectId?: string) {
    const { log } = this.deps;
    const { id, taskId } = contractAttempts;
    const inProject = projectId === undefined ? undefined : eq(contractAttempts.projectId, projectId);
    const lost: string[] = [];
    for (const attempt of await log.db
      .select({ id, taskId, placement: workspaces.placement })
      .from(contractAttempts)
      .innerJoin(tasks, eq(tasks.id, taskId))
      .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
      .where(and(isUnderWay, inProject))) {
      await this.reconciler.exclusively(attempt.id, async () => {
        if (this.watches.has(attempt.id)) return;
        if (await this.change(attempt, (locked) => endAttempt(locked, 'lost'))) lost.push(attempt.id);
        // Its files may take minutes to reach, which the server's start must not wait for.
        if (attempt.placement) this.reconciler.schedule(attempt.id);
        else await this.finish(attempt.id);
      });
    }
    return lost;
  }

  async close() {
    this.closing.abort();
    await this.reconciler.close();
    await Promise.all([...this.watches.keys()].map((id) => this.unwatch(id)));
  }

  private untilEnded<Result>(id: string, work: (signal: AbortSignal) => Promise<Result>) {
    const preparation = new AbortController();
    this.preparations.set(id, preparation);
    return work(preparation.signal).finally(() => this.preparations.delete(id));
  }

  /** Where it will run, and the files there. Null if that folder is no longer the one that was frozen. */
  private async prepare(task: TaskRow, attempt: AttemptRow, signal: AbortSignal) {
    const { log, host, workspaces } = this.deps;
    const { projectId, id: taskId } = task;
    const { frozen, terms } = attempt;
    if (frozen.root !== null && !(await host.repositories.realFolder(frozen.root))) return null;
    const { ref, startFolder } = await workspaces.enter({ projectId, taskId, by: null, signal }, frozen.root);
    const folder = { workspace: ref, path: startFolder };
    // An approval was given for the commit that it showed.
    if (attempt.approval === 'consumed' && frozen.git.length > 0) {
      const now = await readGit(this.deps, projectId, frozen.root, task);
      if (frozen.git.some(({ commit }, index) => now[index]?.commit !== commit)) return null;
    }
    // A task's change in a given folder is measured from the first reading of it, which must come before the work.
    if ((await findWorkspace(log.db, { projectId, taskId })).workspace.folder) await readTree(this.deps, task);
    if (terms.mode !== 'read_only') return { folder, tree: null };
    const parts = await readAttemptTrees(this.deps, attempt);
    if (!parts)
      throw new AppError('precondition', phrase`The files cannot be read, so read-only could not be checked.`);
    return { folder, tree: treeOf(parts) };
  }

  private watch(task: TaskRow, attempt: AttemptRow, folder: FolderRef) {
    const { clock, activity, logger } = this.deps;
    const watch: Watch = {
      attempt,
      stop: new AbortController(),
      deadline: new Alarm(clock),
      leave: activity.markInUse(task.workspaceId),
    };
    this.watches.set(attempt.id, watch);
    const settleAs = (end: (locked: LockedAttempt) => Promise<unknown>) =>
      this.change(attempt, end).catch((error) => {
        logger.error({ err: error, attemptId: attempt.id }, 'Could not end an attempt');
        watch.deadline.set(RETRY_MS, () => settleAs(end));
      });
    watch.deadline.set(attempt.terms.budget.wallClockSeconds * 1000, () =>
      settleAs((locked) => exhaust(locked, 'wallClockSeconds')),
    );
    if (attempt.frozen.agent.kind !== 'command') return;
    const signals = { stop: watch.stop.signal, closing: this.closing.signal };
    watch.done = runCommandAttempt(this.deps, attempt, folder, signals).catch(async (error) => {
      logger.error({ err: error, attemptId: attempt.id }, 'Could not store how an attempt ended');
      await settleAs((locked) => endAttempt(locked, 'lost'));
    });
  }

  private async unwatch(id: string) {
    const watch = this.watches.get(id);
    watch?.stop.abort();
    await watch?.done;
    watch?.deadline.clear();
    watch?.leave();
    this.watches.delete(id);
  }

  /** The files are compared only once no process of the attempt is left to change them. */
  private async finish(id: string) {
    const { log, runtimes } = this.deps;
    const watched = this.watches.get(id)?.attempt;
    await this.unwatch(id);
    const attempt = await readAttempt(log.db, id);
    if (attempt?.stage === 'ending') {
      if (attempt.sessionId) await runtimes.settled(attempt.sessionId);
      const change = attempt.treeBefore === null ? null : await describeChange(this.deps, attempt);
      await this.change(attempt, (locked) => finishAttempt(locked, change));
    }
    // Its row is gone if its task was deleted.
    const ended = attempt ?? watched;
    if (ended) await forgetFiles(this.deps, ended);
  }

  private change<Result>(attempt: Pick<AttemptRow, 'id' | 'taskId'>, work: (locked: LockedAttempt) => Promise<Result>) {
    return this.deps.log.commit(async (tx) => {
      const locked = await tryLockAttempt(tx, attempt);
      return locked && work(locked);
    });
  }
}

async function begin(locked: LockedAttempt, start: { folder: FolderRef; tree: string | null }, author: Author) {
  const { tx, task, attempt } = locked;
  await applyToAttempt(locked, { type: 'launch' }, author);
  await updateAttempt(locked, { place: start.folder.path, treeBefore: start.tree });
  // Like a person's message, new work lifts a blocker and withdraws a pending move.
  await unblockTask(tx, task);
  if (attempt.frozen.agent.kind === 'acp') await startSession(locked, author.person.name);
}
