import { and, desc, eq, inArray, lt } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { newId } from '@/common/id';
import { AppError } from '@/domain/error';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import { failureOf, type SnapshotSummary } from '@/domain/workspace';
import type { RewindInput } from '@/domain/workspace-input';
import { unconvertedFiles } from '@/host/git/filters';
import { listPaths } from '@/host/git/git';
import { commitsOf, differInOthersWork, resumeMerge, returnTo } from '@/host/git/position';
import { branchTipBefore } from '@/host/git/reflog';
import { isAncestor } from '@/host/git/repository';
import { type CheckoutState, dropStates, filesInTheWay, keepState, readState, replaceFiles } from '@/host/git/snapshot';
import { isRebasing } from '@/host/git/unsaved-work';
import { worktreeFault } from '@/host/git/worktree';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { type SnapshotTrees, snapshots } from '../db/schema/workspaces';
import type { EventLog } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import { notesOf } from './notes';
import type { WorkspaceActivity } from './workspace-activity';
import {
  findWorkspace,
  isMade,
  listCheckouts,
  type MadeCheckout,
  publishWorkspace,
  refuseWhileAgentWorks,
  updateCheckout,
  type WorkspaceRequest,
} from './workspace-row';
import { unavailable, type Workspaces } from './workspaces';

/** By repository. */
type States = Record<string, CheckoutState>;

export async function findSnapshot(db: Db, workspaceId: string, id: string) {
  const [snapshot] = await db
    .select()
    .from(snapshots)
    .where(and(eq(snapshots.workspaceId, workspaceId), eq(snapshots.id, id)));
  if (!snapshot) throw new AppError('not_found', `This workspace has no snapshot ${id}.`);
  return snapshot;
}

/**
 * Release 0.1.0 did not record where HEAD stood, but the branch's reflog may tell. Too early a commit is safe, since the
 * snapshot's files build on it, and so is the start.
 */
async function guessPosition(
  db: Db,
  checkout: MadeCheckout,
  branch: string,
  { kind, workspaceId, ordinal, createdAt }: typeof snapshots.$inferSelect,
  side: RewindInput['to'],
) {
  const [previous] = await db
    .select({ createdAt: snapshots.createdAt })
    .from(snapshots)
    .where(and(eq(snapshots.workspaceId, workspaceId), lt(snapshots.ordinal, ordinal)))
    .orderBy(desc(snapshots.ordinal))
    .limit(1);
  const time = side === 'after' ? createdAt : previous?.createdAt;
  const tip = kind === 'turn' && time && (await branchTipBefore(checkout.path, branch, time));
  return { head: tip || checkout.baseCommit, branch };
}

const isSameState = (one: CheckoutState, other: CheckoutState) =>
  one.tree === other.tree &&
  one.index === other.index &&
  one.branch === other.branch &&
  commitsOf(one).join() === commitsOf(other).join();

const hasChanged = (trees: Record<string, SnapshotTrees>) =>
  Object.values(trees).some(({ before, after }) => before !== after);

/** Keeps the whole tree of each checkout in hidden refs. Taking a snapshot touches neither index nor branch. */
export class Snapshots {
  /** How the files stood before each turn that is still running. No row holds that yet, and pruning must spare it. */
  private readonly openTurns = new Set<States>();

  constructor(
    private readonly log: EventLog,
    private readonly workspaces: Workspaces,
    private readonly activity: WorkspaceActivity,
    private readonly clock: Clock,
  ) {}

  /**
   * Call before a turn, and call what it returns after it. Looking before as well keeps a person's edits between turns
   * out of the turn's diff.
   */
  async aroundTurn(workspace: { id: string; projectId: string }, message: string) {
    const { queue } = this.workspaces;
    const capture = async () => this.capture((await listCheckouts(this.log.db, workspace.id)).filter(isMade));
    const before = await queue.run(workspace.id, capture);
    this.openTurns.add(before);
    return () =>
      queue.run(workspace.id, async () => {
        this.openTurns.delete(before);
        const after = await capture();
        const trees = await this.record(workspace, 'turn', firstLine(message), before, after);
        await this.prune(workspace.id);
        return Object.keys(after).length > 0 ? { changed: hasChanged(trees) } : undefined;
      });
  }

  /** Newest first. */
  async list(entry: WorkspaceRequest): Promise<SnapshotSummary[]> {
    const { db } = this.log;
    const { workspace } = await findWorkspace(db, entry);
    const rows = await db
      .select()
      .from(snapshots)
      .where(eq(snapshots.workspaceId, workspace.id))
      .orderBy(desc(snapshots.ordinal))
      .limit(limits.snapshots);
    return rows.map(({ id, kind, label, trees, createdAt }) => {
      return {
        id,
        kind,
        label,
        changed: hasChanged(trees),
        createdAt: createdAt.toISOString(),
      };
    });
  }

  /** "Restore to here". What it replaces is kept as a snapshot first, so it can itself be undone. */
  rewind(entry: WorkspaceRequest, input: RewindInput) {
    const { db } = this.log;
    const request = { projectId: entry.projectId, operation: 'workspace.rewind', input };
    return this.workspaces.exclusively(entry, async (workspace) => {
      if (await earlierResult(db, request)) return;
      await refuseWhileAgentWorks(db, workspace.id);
      const snapshot = await findSnapshot(db, workspace.id, input.snapshotId);
      const { branch } = (await findWorkspace(db, entry)).workspace;
      const current = await this.capture(workspace.checkouts, { thorough: true });
      const moves: { checkout: MadeCheckout; from: CheckoutState; to: CheckoutState }[] = [];
      for (const checkout of workspace.checkouts) {
        const from = current[checkout.repositoryId];
        const saved = snapshot.trees[checkout.repositoryId];
        if (!from || !saved) continue;
        const position = saved.positions?.[input.to] ?? (await guessPosition(db, checkout, branch, snapshot, input.to));
        moves.push({ checkout, from, to: { ...position, tree: saved[input.to] } });
      }
      const rebasing = workspace.checkouts.find(isRebasing);
      if (rebasing)
        throw new AppError('precondition', `${rebasing.name} is in the middle of a rebase. Finish or abort it first.`);
      const inTheWay = (
        await Promise.all(moves.map(({ checkout, from, to }) => filesInTheWay(checkout.path, from.tree, to.tree)))
      ).flat();
      if (inTheWay.length > 0) {
        throw new AppError(
          'conflict',
          `This would overwrite ignored files, which no snapshot holds. Move them away first:\n${listPaths(inTheWay)}`,
        );
      }
      const target = Object.fromEntries(moves.map(({ checkout, to }) => [checkout.repositoryId, to]));
      await this.record(workspace, 'before_restore', '', target, current);
      for (const { checkout, from, to } of moves) await this.restoreCheckout(checkout, from, to);
      // So that Recreate brings back what was restored, and not what was undone.
      await this.capture(workspace.checkouts);
      await this.prune(workspace.id);
      await commitOnce(this.log, request, async (tx) => {
        // The task's lock comes before its workspace's.
        await tx.db.select({ id: tasks.id }).from(tasks).where(eq(tasks.id, entry.taskId)).for('no key update');
        await publishWorkspace(tx, workspace.id);
        tx.raise('files_restored', { taskId: entry.taskId });
        return {};
      });
    });
  }

  /** Commits stay, unless the old files on top of them would undo other people's work. */
  private async restoreCheckout(checkout: MadeCheckout, from: CheckoutState, to: CheckoutState) {
    const { path } = checkout;
    const crossesOthersWork = await differInOthersWork(path, from, to.head);
    const movesHead = crossesOthersWork || from.merging || to.merging;
    const moveHead = async () => {
      await returnTo(path, from, crossesOthersWork ? to : from);
      await updateCheckout(this.log.db, checkout, { forkCommit: null });
    };
    // If this is cut short, new files on an old HEAD are harmless. Old files on a new one revert people's work.
    const goesForward = crossesOthersWork && (await isAncestor(path, from.head, to.head));
    if (movesHead && !goesForward) await moveHead();
    const hasFilterFailed = await replaceFiles(checkout, from.tree, to.tree);
    if (goesForward) await moveHead();
    if (to.merging) await resumeMerge(checkout, to.merging, to.tree);
    const notes = checkout.notes.filter(({ kind }) => kind !== 'unconverted');
    if (hasFilterFailed || notes.length < checkout.notes.length) {
      notes.push(...notesOf('unconverted', checkout, await unconvertedFiles(path, to.tree)));
      await updateCheckout(this.log.db, checkout, { notes });
    }
  }

  /** The caller holds the workspace's lane. */
  async capture(checkouts: MadeCheckout[], { thorough = false } = {}): Promise<States> {
    const states: States = {};
    for (const checkout of checkouts) {
      const fault = await worktreeFault(checkout);
      if (fault) throw unavailable(failureOf(fault, checkout.name, 'checking'));
      const { state, isPartial } = await readState(checkout, { thorough });
      if (thorough && isPartial)
        throw new AppError('precondition', `git could not save every file of ${checkout.name}, so none was replaced.`);
      const { lastState: last } = checkout;
      if (!last || !isSameState(last, state)) {
        await Promise.all([
          keepState(checkout.repository, checkout.workspaceId, state),
          updateCheckout(this.log.db, checkout, { lastState: state }),
        ]);
      }
      if (last && last.branch !== state.branch)
        await this.log.commit((tx) => publishWorkspace(tx, checkout.workspaceId));
      states[checkout.repositoryId] = state;
    }
    return states;
  }

  private async record(
    { id: workspaceId, projectId }: { id: string; projectId: string },
    kind: SnapshotSummary['kind'],
    label: string,
    before: States,
    after: States,
  ) {
    const positionOf = ({ head, branch, merging }: CheckoutState) => ({ head, branch, merging });
    const trees: Record<string, SnapshotTrees> = {};
    for (const [repositoryId, end] of Object.entries(after)) {
      const start = before[repositoryId] ?? end;
      const positions = { before: positionOf(start), after: positionOf(end) };
      trees[repositoryId] = { before: start.tree, after: end.tree, positions };
    }
    await this.log.db
      .insert(snapshots)
      .values({ id: newId('snapshot'), projectId, workspaceId, kind, label, trees, createdAt: this.clock.now() });
    this.activity.tell(workspaceId, { type: 'files_changed' });
    return trees;
  }

  /** Drops the snapshots past the limit, and the hidden refs that only they needed. The caller holds the lane. */
  private async prune(workspaceId: string) {
    const { db } = this.log;
    const isOwn = eq(snapshots.workspaceId, workspaceId);
    const oldest = db
      .select({ id: snapshots.id })
      .from(snapshots)
      .where(isOwn)
      .orderBy(desc(snapshots.ordinal))
      .offset(limits.snapshots);
    const dropped = await db.delete(snapshots).where(inArray(snapshots.id, oldest)).returning({ id: snapshots.id });
    if (dropped.length === 0) return;

    const kept = await db.select({ trees: snapshots.trees }).from(snapshots).where(isOwn);
    for (const { repository, repositoryId, baseCommit, lastState } of await listCheckouts(db, workspaceId)) {
      const states = [lastState, ...[...this.openTurns].map((before) => before[repositoryId])];
      const saved = kept.map(({ trees }) => trees[repositoryId]);
      const needed = new Set([
        baseCommit,
        ...states.flatMap((state) => (state ? [...commitsOf(state), state.tree, state.index] : [])),
        ...saved.flatMap((pair) => [pair?.before, pair?.after]),
        ...saved.flatMap((pair) => Object.values(pair?.positions ?? {}).flatMap(commitsOf)),
      ]);
      await dropStates(repository, workspaceId, needed);
    }
  }
}
