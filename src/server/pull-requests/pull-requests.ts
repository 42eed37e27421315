import { and, eq, isNotNull, or } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { storableText } from '@/domain/storable';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import { ForgeError } from '../forges/forge-error';
import type { LinkedRepository } from '../forges/forge-poller';
import { readForgeRow } from '../forges/forge-rows';
import { Reconciler } from '../reconciler';
import { type ForgeTime, mayHideChange } from './change-times';
import { completeOnMerge } from './complete-on-merge';
import type { FollowingDeps } from './deps';
import { findChanges } from './find-changes';
import { keepCurrent } from './keep-current';
import { mergeIfReady } from './merge-when-ready';
import { planReads } from './plan-reads';
import { listPullRequests, savePullRequest } from './pull-request-row';
import { pushWhenProven } from './push-when-proven';
import { reactForPullRequests } from './reactions';
import { readCi, readPullRequest } from './read-pull-request';
import { dependingOnOthers } from './shared-commit';

const RETRIES_PER_POLL = 20;

type Reading = 'whole' | 'ci' | 'nothing';

const isFollowed = or(
  eq(pullRequests.state, 'open'),
  eq(pullRequests.needsRead, true),
  isNotNull(pullRequests.completion),
);

/** After these failures no other request would reach the forge either, so the poll ends. */
const stopsPoll = (error: AppError | null) =>
  error instanceof ForgeError && ['away', 'rate_limit', 'token'].includes(error.failure);

/** Follows pull requests, one step at a time for each task. Each step starts from the stored row, and can be repeated. */
export class PullRequests {
  private readonly reconciler: Reconciler;
  /** The tasks whose next step has not begun, and so covers any further change. */
  private readonly scheduled = new Set<string>();
  private isClosed = false;

  constructor(private readonly deps: FollowingDeps) {
    const { log } = deps;
    this.reconciler = new Reconciler(deps, 'Could not follow a pull request', (taskId) => this.reconcile(taskId));
    reactForPullRequests(log);
    log.after('task_published', ({ task }) => {
      if (task.delivery.some(({ pullRequest }) => pullRequest)) this.schedule(task.id);
    });
    log.after('work_delivered', ({ taskId }) => this.schedule(taskId));
  }

  async start() {
    const rows = await this.deps.db.select({ taskId: pullRequests.taskId }).from(pullRequests).where(isFollowed);
    // One after another, and beside the server's start: there may be hundreds.
    void (async () => {
      for (const { taskId } of rows) {
        if (this.isClosed) return;
        this.schedule(taskId);
        await this.exclusively(taskId, async () => {});
      }
    })();
  }

  async poll(repository: LinkedRepository) {
    const { db, clock } = this.deps;
    const { repositoryId, forgeId } = repository;
    const ofRepository = and(eq(pullRequests.repositoryId, repositoryId), eq(pullRequests.forgeId, forgeId));
    const list = () => db.select().from(pullRequests).where(and(ofRepository, isFollowed));

    // A task's base can be on another remote than the repository's usual one.
    const times = new Map<string, ForgeTime>();
    for (const path of new Set([repository.path, ...(await list()).map((pull) => pull.path)])) {
      times.set(path, await findChanges(this.deps, { ...repository, path }));
    }

    const pulls = await list();
    const { whole, ciOnly } = planReads(pulls, clock.now());
    const owed = pulls.filter((pull) => pull.problem !== null || pull.completion !== null);
    const readings = new Map<PullRequestRow, Reading>();
    for (const pull of [...owed.slice(0, RETRIES_PER_POLL), ...dependingOnOthers(pulls)]) readings.set(pull, 'nothing');
    for (const pull of ciOnly) readings.set(pull, 'ci');
    for (const pull of whole) readings.set(pull, 'whole');
    // One that the forge keeps failing on must not hold up the others.
    const inOrder = [...readings].sort(([a], [b]) => Number(a.problem !== null) - Number(b.problem !== null));
    for (const [{ id, taskId, path }, reading] of inOrder) {
      const error = await this.exclusively(taskId, async () => {
        const pull = (await listPullRequests(db, taskId)).find((each) => each.id === id);
        return pull ? this.step(pull, reading, times.get(path)) : null;
      });
      if (stopsPoll(error)) throw error;
    }
  }

  /** Reads the task's pull requests now. It fails with the first problem that it meets. */
  refresh(taskId: string, isWanted: (pull: PullRequestRow) => boolean) {
    return this.exclusively(taskId, async () => {
      for (const pull of (await listPullRequests(this.deps.db, taskId)).filter(isWanted)) {
        const error = await this.step(pull, 'whole');
        if (error) throw error;
      }
    });
  }

  exclusively<Result>(taskId: string, work: () => Promise<Result>) {
    return this.reconciler.exclusively(taskId, work);
  }

  drain() {
    return this.reconciler.drain();
  }

  close() {
    this.isClosed = true;
    return this.reconciler.close();
  }

  private schedule(taskId: string) {
    if (this.scheduled.has(taskId)) return;
    this.scheduled.add(taskId);
    this.reconciler.schedule(taskId);
  }

  private async reconcile(taskId: string) {
    this.scheduled.delete(taskId);
    for (const pull of await listPullRequests(this.deps.db, taskId)) {
      // A failed step publishes the task too, so trying again from here could go on for ever. The next poll does it.
      if (pull.problem !== null && !this.mayMislead(pull)) continue;
      await this.step(pull, pull.readAt === null ? 'whole' : 'nothing');
    }
  }

  /** A success on the forge must be withdrawn as soon as it no longer holds, whatever else has failed. */
  private mayMislead({ postedStatus }: PullRequestRow) {
    return postedStatus?.state === 'success';
  }

  /** Returns the problem that it met, which is stored too. */
  private async step(pull: PullRequestRow, reading: Reading, time?: ForgeTime) {
    const { deps } = this;
    let error = await this.attempt(async () => {
      if (reading === 'whole') await this.read(pull, time);
      if (reading === 'ci' && pull.state === 'open') await readCi(deps, pull);
    });
    error ??= await this.attempt(() => pushWhenProven(deps, pull));
    // Reviews that cannot be read must not leave a false status standing.
    if (pull.state === 'open' && (!stopsPoll(error) || this.mayMislead(pull))) {
      error = (await this.attempt(() => keepCurrent(deps, pull))) ?? error;
    }
    error ??= await this.attempt(() => mergeIfReady(deps, pull, { wasRead: reading !== 'nothing' }));
    if (pull.completion && !stopsPoll(error)) error = (await this.attempt(() => completeOnMerge(deps, pull))) ?? error;

    const isStillOwed = reading === 'nothing' && pull.needsRead;
    const problem = error && storableText(error.message);
    // A step that read nothing has not shown that a failed read would now succeed.
    if (!error && isStillOwed) return null;
    if (problem !== pull.problem && !this.isClosed) await savePullRequest(deps.log, pull, { problem });
    return error;
  }

  private async attempt(work: () => Promise<void>) {
    try {
      if (!this.isClosed) await work();
      return null;
    } catch (error) {
      if (error instanceof AppError) return error;
      if (this.isClosed) return null;
      throw error;
    }
  }

  private async read(pull: PullRequestRow, listed: ForgeTime | undefined) {
    const { db, log, clock } = this.deps;
    const time = listed ?? { kind: (await readForgeRow(db, pull.projectId, pull.forgeId)).kind, newest: undefined };
    const began = clock.now();
    await readPullRequest(this.deps, pull);
    if (!mayHideChange(pull, began, time)) await savePullRequest(log, pull, { needsRead: false });
  }
}
