import { and, eq, inArray, type SQL } from 'drizzle-orm';
import { KeyedQueue } from '@/common/keyed-queue';
import { RepeatingWork } from '@/common/repeating-work';
import { type Actor, requireRole } from '@/domain/access';
import type { RemoteChoiceInput, UpdateInput } from '@/domain/branch-input';
import { AppError, shuttingDown } from '@/domain/error';
import { outageOf } from '../db/failure';
import { tasks } from '../db/schema/tasks';
import { checkouts } from '../db/schema/workspaces';
import { readBranch } from '../workspaces/branch-row';
import { checkoutOf, findWorkspace } from '../workspaces/workspace-row';
import { settleRemote, update } from './branch-commands';
import type { BranchDeps, MovingDeps } from './deps';
import { doDueWork, hasDueWork } from './due-work';
import { isAgentAtWork, listFollowedBranches } from './followed-branches';
import { finishMove } from './moves';
import { mergeCommitIn, replaceWithCommit } from './remote-commits';
import { Standings } from './standings';

/** Nothing announces a commit to a local base. */
const ROUND_MS = 60_000;

/** Keeps each checkout's standing current, and brings the base and others' commits into it. */
export class Branches {
  private readonly deps: MovingDeps;
  private readonly closer = new AbortController();
  private readonly rounds: RepeatingWork;
  private readonly background = new KeyedQueue();
  /** By workspace: a second tap waits for the first, and then finds its result. */
  private readonly commands = new KeyedQueue();

  constructor(deps: BranchDeps) {
    const { db, log, clock } = deps;
    this.deps = { ...deps, standings: new Standings(deps), closing: this.closer.signal };
    this.rounds = new RepeatingWork(clock, ROUND_MS, async () => this.sweep('all', undefined));

    // A proof is asked for whenever an agent or a command stops working, however that came about.
    for (const signal of ['proof_due', 'files_restored', 'outside_edit_found', 'pull_request_changed'] as const) {
      log.after(signal, ({ taskId }) => this.renewTask(taskId));
    }
    log.after('work_delivered', ({ projectId, taskId }) => {
      this.renewTask(taskId);
      // A merge moves the base of the other tasks.
      this.sweep(projectId, eq(tasks.projectId, projectId));
    });
    log.after('repository_fetched', ({ projectId, repositoryId }) => {
      const users = db
        .select({ id: checkouts.workspaceId })
        .from(checkouts)
        .where(eq(checkouts.repositoryId, repositoryId));
      this.sweep(repositoryId, and(eq(tasks.projectId, projectId), inArray(tasks.workspaceId, users)));
    });
  }

  update(actor: Actor, input: UpdateInput) {
    requireRole(actor, 'member');
    return this.command({ ...input, projectId: actor.projectId }, () => update(this.deps, actor, input));
  }

  settleRemote(actor: Actor, input: RemoteChoiceInput) {
    requireRole(actor, 'member');
    return this.command({ ...input, projectId: actor.projectId }, () => settleRemote(this.deps, actor, input));
  }

  /**
   * Brings a commit that the repository has into the task's checkout, and has the task proven again. With `replace`,
   * the checkout becomes that commit. It changes nothing while an agent works or an Update is unfinished (`busy`), or
   * if the two conflict, as a commit does that rewrites what was pushed.
   */
  takeIn(
    { projectId, taskId, repositoryId }: { projectId: string; taskId: string; repositoryId: string },
    commit: string,
    how: 'merge' | 'replace',
  ): Promise<'done' | 'conflicts' | 'busy'> {
    const { deps } = this;
    const request = { projectId, taskId, by: null };
    return this.command(request, async (workspaceId) => {
      if (await isAgentAtWork(deps.db, workspaceId)) return 'busy';
      return deps.workspaces.exclusively(request, async (workspace) => {
        const checkout = checkoutOf(workspace.checkouts, repositoryId);
        const { move, update: unfinished } = await readBranch(deps.db, checkout);
        if (unfinished || (await isAgentAtWork(deps.db, workspaceId))) return 'busy';
        if (move) await finishMove(deps, checkout, move);
        if (how === 'merge') return mergeCommitIn(deps, checkout, commit);
        await replaceWithCommit(deps, checkout, commit);
        return 'done';
      });
    });
  }

  /** Compares the task's checkouts anew, in the background, if anything has moved. The caller has checked the role. */
  renewTask(taskId: string) {
    this.inBackground(`task ${taskId}`, async () => {
      const [task] = await this.deps.db
        .select({ workspaceId: tasks.workspaceId })
        .from(tasks)
        .where(eq(tasks.id, taskId));
      if (task) await this.renew(task.workspaceId);
    });
  }

  async start() {
    this.sweep('all', undefined);
    this.rounds.start();
  }

  async drain() {
    await this.rounds.drain();
    await this.commands.drain();
    await this.background.drain();
  }

  close() {
    this.closer.abort(shuttingDown());
    this.deps.deliveries.close();
    void this.rounds.close();
    return this.drain();
  }

  private async command<Result>(
    task: { projectId: string; taskId: string },
    work: (workspaceId: string) => Promise<Result>,
  ) {
    const { workspace } = await findWorkspace(this.deps.db, task);
    return this.commands.run(workspace.id, () => {
      this.closer.signal.throwIfAborted();
      return work(workspace.id);
    });
  }

  private async renew(workspaceId: string) {
    if ((await this.deps.standings.renew(workspaceId)).some(hasDueWork)) this.scheduleWork(workspaceId);
  }

  /** Queued apart from the comparisons, so that those never wait for a hook or a push. */
  private scheduleWork(workspaceId: string) {
    this.inBackground(`work ${workspaceId}`, () => doDueWork(this.deps, workspaceId));
  }

  /** One git command for each repository, and more only for a checkout where something has moved. */
  private sweep(scope: string, where: SQL | undefined) {
    this.inBackground(`sweep ${scope}`, async () => {
      const all = await listFollowedBranches(this.deps.db, where);
      for (const repository of new Set(all.map(({ checkout }) => checkout.repository))) {
        const own = all.filter(({ checkout }) => checkout.repository === repository);
        await this.logFailure(async () => {
          const stale = await this.deps.standings.findStale(repository, own);
          const due = new Set([...stale, ...own.filter(hasDueWork)].map(({ checkout }) => checkout.workspaceId));
          for (const workspaceId of due) await this.logFailure(() => this.renew(workspaceId));
        });
      }
    });
  }

  private inBackground(key: string, work: () => Promise<void>) {
    void this.background.runOrJoin(key, () => this.logFailure(work));
  }

  /** The next round tries again. A repository that is gone, or a database that is away, is no fault of ours. */
  private async logFailure(work: () => Promise<void>) {
    const { signal } = this.closer;
    if (signal.aborted) return;
    await work().catch((error) => {
      const level = error instanceof AppError || outageOf(error) || signal.aborted ? 'warn' : 'error';
      this.deps.logger[level]({ err: error }, 'A task’s branch could not be compared or updated');
    });
  }
}
