import { and, desc, eq, inArray, lt } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { newId } from '@/common/id';
import { AppError } from '@/domain/error';
import { firstLine } from '@/domain/first-line';
import { type CheckoutState, commitsOf, isSameState, objectsOf } from '@/domain/git-state';
import { limits } from '@/domain/limits';
import { listPaths } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import { failureOf, type SnapshotSummary } from '@/domain/workspace';
import type { RewindInput } from '@/domain/workspace-input';
import type { Host, Revert } from '@/host/host';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { type SnapshotTrees, snapshots } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import { withNotesOf } from './notes';
import type { WorkspaceActivity } from './workspace-activity';
import {
  findWorkspace,
  isMade,
  knownFork,
  listCheckouts,
  type MadeCheckout,
  publishWorkspace,
  refuseWhileAgentWorks,
  updateCheckout,
  type WorkspaceRequest,
} from './workspace-row';
import { CheckoutLost, type WorkspaceLocation, type Workspaces } from './workspaces';

export type SnapshotRow = typeof snapshots.$inferSelect;

type Heading = Pick<typeof snapshots.$inferInsert, 'kind' | 'label' | 'sessionId' | 'turnPosition'>;
type WorkspaceIds = Pick<WorkspaceLocation, 'id' | 'projectId'>;

/** By repository. */
type States = Record<string, CheckoutState>;

interface Move {
  checkout: MadeCheckout;
  from: CheckoutState;
  to: CheckoutState;
}

export async function findSnapshot(db: Db, workspaceId: string, id: string) {
  const [snapshot] = await db
    .select()
    .from(snapshots)
    .where(and(eq(snapshots.workspaceId, workspaceId), eq(snapshots.id, id)));
  if (!snapshot) throw new AppError('not_found', phrase`This workspace has no snapshot ${id}.`);
  return snapshot;
}

/**
 * Release 0.1.0 did not record where HEAD stood, but the branch's reflog may tell. Too early a commit is safe, since the
 * snapshot's files build on it, and so is the start.
 */
async function guessPosition(
  db: Db,
  host: Host,
  { repository, branch, baseCommit }: MadeCheckout,
  { kind, workspaceId, ordinal, createdAt }: SnapshotRow,
  side: RewindInput['to'],
) {
  const [previous] = await db
    .select({ createdAt: snapshots.createdAt })
    .from(snapshots)
    .where(and(eq(snapshots.workspaceId, workspaceId), lt(snapshots.ordinal, ordinal)))
    .orderBy(desc(snapshots.ordinal))
    .limit(1);
  const time = side === 'after' ? createdAt : previous?.createdAt;
  const tip = kind === 'turn' && time && (await host.repositories.branchTipBefore(repository, branch, time));
  return { head: tip || baseCommit, branch };
}

/** Tells viewers and the prover that a rewind has replaced the files. */
export async function announceRestore(tx: Tx, taskId: string, workspaceId: string) {
  // The task's lock comes before its workspace's.
  await tx.db.select({ id: tasks.id }).from(tasks).where(eq(tasks.id, taskId)).for('no key update');
  await publishWorkspace(tx, workspaceId);
  tx.raise('files_restored', { taskId });
}

const hasChanged = (trees: Record<string, SnapshotTrees>) =>
  Object.values(trees).some(({ before, after }) => before !== after);

/** Keeps the whole tree of each checkout in hidden refs. Taking a snapshot touches neither index nor branch. */
export class Snapshots {
  /** How the files stood before each turn that is still running. No row holds that yet, and pruning must spare it. */
  private readonly openTurns = new Set<States>();

  constructor(
    private readonly log: EventLog,
    private readonly host: Host,
    private readonly workspaces: Workspaces,
    private readonly activity: WorkspaceActivity,
    private readonly clock: Clock,
  ) {}

  /**
   * Call before a turn, and call what it returns after it. Reading the files before as well keeps a person's edits between turns
   * out of the turn's diff.
   */
  async aroundTurn(workspace: WorkspaceIds, message: string, chat?: { id: string; turnPosition: number }) {
    const before = await this.workspaces.queue.run(workspace.id, async () => {
      const checkouts = await this.madeCheckouts(workspace);
      const states = await this.capture(checkouts);
      // The agent only finds older copies of the base branch if this fails, which is no reason to hold its turn up.
      await Promise.allSettled(checkouts.map((checkout) => this.host.checkouts.refreshRefs(checkout)));
      return states;
    });
    const turn = { label: firstLine(message), sessionId: chat?.id, turnPosition: chat?.turnPosition };
    return this.openTurn(workspace, before, turn);
  }

  /**
   * The same for work that an agent began by itself. It may have written before anyone heard of that, so the work counts
   * from the files as they were last captured. It is filed under the chat's latest message.
   */
  async sinceLastCapture(workspace: WorkspaceIds, label: string, chat?: { id: string; lastPosition: number }) {
    const before = await this.workspaces.queue.run(workspace.id, async () => {
      const checkouts = await this.madeCheckouts(workspace);
      const states = await this.capture(checkouts.filter(({ lastState }) => !lastState));
      for (const { repositoryId, lastState } of checkouts) if (lastState) states[repositoryId] = lastState;
      return states;
    });
    return this.openTurn(workspace, before, { label, sessionId: chat?.id, turnPosition: chat?.lastPosition });
  }

  /** Keeps the files for Recreate, and lists no snapshot. */
  async keepFiles(workspace: WorkspaceIds): Promise<undefined> {
    await this.workspaces.queue.run(workspace.id, async () => this.capture(await this.madeCheckouts(workspace)));
  }

  private async madeCheckouts({ id }: WorkspaceIds) {
    return (await listCheckouts(this.log.db, id)).filter(isMade);
  }

  private openTurn(workspace: WorkspaceIds, before: States, turn: Omit<Heading, 'kind'>) {
    this.openTurns.add(before);
    return () =>
      this.workspaces.queue.run(workspace.id, async () => {
        this.openTurns.delete(before);
        const after = await this.capture(await this.madeCheckouts(workspace));
        const { trees } = await this.record(workspace, { ...turn, kind: 'turn' }, before, after);
        await this.prune(workspace.id);
        return Object.keys(after).length > 0 ? { changed: hasChanged(trees) } : undefined;
      });
  }

  /** Newest first. */
  async list(request: WorkspaceRequest): Promise<SnapshotSummary[]> {
    const { db } = this.log;
    const { workspace } = await findWorkspace(db, request);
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
  rewind(request: WorkspaceRequest, input: RewindInput) {
    const { db } = this.log;
    const keyed = { projectId: request.projectId, operation: 'workspace.rewind', input };
    return this.workspaces.exclusively(request, async (workspace) => {
      if (await earlierResult(db, keyed)) return;
      await refuseWhileAgentWorks(db, workspace.id);
      const snapshot = await findSnapshot(db, workspace.id, input.snapshotId);
      const rewind = await this.prepareRewind(workspace, snapshot, input.to);
      await rewind.apply();
      await commitOnce(this.log, keyed, async (tx) => {
        await announceRestore(tx, request.taskId, workspace.id);
        return {};
      });
    });
  }

  /**
   * Refuses a rewind that cannot be made, and keeps what it would replace as a snapshot. No file changes until `apply`.
   * The caller has the workspace's turn in `workspaces.queue` for both.
   */
  async prepareRewind(workspace: WorkspaceLocation, snapshot: SnapshotRow, side: RewindInput['to']) {
    const current = await this.capture(workspace.checkouts, { thorough: true });
    const moves: Move[] = [];
    for (const checkout of workspace.checkouts) {
      const from = current[checkout.repositoryId];
      const saved = snapshot.trees[checkout.repositoryId];
      if (!from || !saved) continue;
      const position =
        saved.positions?.[side] ?? (await guessPosition(this.log.db, this.host, checkout, snapshot, side));
      // A fork goes back to a snapshot of its original, but never to the original's branch.
      const branch = snapshot.workspaceId === workspace.id ? position.branch : checkout.branch;
      moves.push({ checkout, from, to: { ...position, branch, tree: saved[side] } });
    }
    await this.refuseObstacles(moves);
    const target = Object.fromEntries(moves.map(({ checkout, to }) => [checkout.repositoryId, to]));
    const replaced = await this.record(workspace, { kind: 'before_restore', label: '' }, target, current);
    return {
      replacedSnapshotId: replaced.id,
      apply: async () => {
        for (const move of moves) await this.restoreCheckout(move);
        // So that Recreate brings back what was restored, and not what was undone.
        await this.capture(workspace.checkouts);
        await this.prune(workspace.id);
      },
    };
  }

  /** Keeps one checkout's files as a snapshot, before an update replaces them. The caller has the workspace's turn. */
  async keepBeforeUpdate(checkout: MadeCheckout, current: CheckoutState, target: CheckoutState) {
    const { workspaceId: id, projectId, repositoryId } = checkout;
    const heading = { kind: 'before_restore', label: 'update' } as const;
    await this.record({ id, projectId }, heading, { [repositoryId]: target }, { [repositoryId]: current });
    await this.prune(id);
  }

  /** Keeps one checkout's files as a snapshot, and then reverts. The caller has the workspace's turn. */
  async revert(checkout: MadeCheckout, revert: Revert) {
    const { db } = this.log;
    const { workspaceId, projectId } = checkout;
    const workspace = { id: workspaceId, projectId };
    const readVersion = () => this.host.files.version(checkout, revert.path);
    const current = await this.capture([checkout], { thorough: true });
    const versionBefore = await readVersion();
    const heading = { kind: 'before_restore', label: 'revert' } as const;
    // What the revert leaves is not known yet, so this one stands in until it is, and stays after a crash.
    const standIn = await this.record(workspace, heading, current, current);
    try {
      await this.host.files.revert(checkout, knownFork(checkout), revert);
    } catch (error) {
      // git can fail after it has removed the file.
      if ((await readVersion()) === versionBefore) await db.delete(snapshots).where(eq(snapshots.id, standIn.id));
      throw error;
    }
    await this.record(workspace, heading, await this.capture(await this.madeCheckouts(workspace)), current);
    await db.delete(snapshots).where(eq(snapshots.id, standIn.id));
    await this.prune(workspaceId);
  }

  private async refuseObstacles(moves: Move[]) {
    const inTheWay: string[] = [];
    for (const { checkout, from, to } of moves) {
      const { isRebasing, ignoredFiles } = await this.host.checkouts.findRestoreObstacles(checkout, from, to);
      if (isRebasing) {
        throw new AppError(
          'precondition',
          phrase`${checkout.name} is in the middle of a rebase. Finish or abort it first.`,
        );
      }
      inTheWay.push(...ignoredFiles);
    }
    if (inTheWay.length > 0) {
      throw new AppError(
        'conflict',
        phrase`This would overwrite ignored files, which no snapshot holds. Move them away first:\n${listPaths(inTheWay)}`,
      );
    }
  }

  private async restoreCheckout({ checkout, from, to }: Move) {
    const hadUnconverted = checkout.notes.some(({ kind }) => kind === 'unconverted');
    const { movedHead, unconverted } = await this.host.checkouts.restore(checkout, from, to, { hadUnconverted });
    await updateCheckout(this.log.db, checkout, {
      forkCommit: movedHead ? null : checkout.forkCommit,
      notes: withNotesOf('unconverted', checkout, unconverted),
    });
  }

  /** The caller has the workspace's turn in `workspaces.queue`. */
  async capture(checkouts: MadeCheckout[], { thorough = false } = {}): Promise<States> {
    const states: States = {};
    for (const checkout of checkouts) {
      const fault = await this.host.checkouts.inspect(checkout);
      if (fault) throw new CheckoutLost(failureOf(fault, checkout.name, 'checking'));
      const { lastState: last } = checkout;
      const { state, isPartial, isBranchBehind } = await this.host.checkouts.snapshot(checkout, { last, thorough });
      if (thorough && isPartial) {
        throw new AppError(
          'precondition',
          phrase`git could not save every file of ${checkout.name}, so none was replaced.`,
        );
      }
      if (!last || !isSameState(last, state)) await updateCheckout(this.log.db, checkout, { lastState: state });

      const isNews = isBranchBehind !== checkout.notes.some(({ kind }) => kind === 'branch_behind');
      if (isNews) {
        const notes = withNotesOf('branch_behind', checkout, isBranchBehind ? [checkout.branch] : []);
        await updateCheckout(this.log.db, checkout, { notes });
      }
      if (isNews || (last && last.branch !== state.branch)) {
        await this.log.commit((tx) => publishWorkspace(tx, checkout.workspaceId));
      }
      states[checkout.repositoryId] = state;
    }
    return states;
  }

  private async record({ id: workspaceId, projectId }: WorkspaceIds, heading: Heading, before: States, after: States) {
    const positionOf = ({ head, branch, merging }: CheckoutState) => ({ head, branch, merging });
    const trees: Record<string, SnapshotTrees> = {};
    for (const [repositoryId, end] of Object.entries(after)) {
      const start = before[repositoryId] ?? end;
      const positions = { before: positionOf(start), after: positionOf(end) };
      trees[repositoryId] = { before: start.tree, after: end.tree, positions };
    }
    const id = newId('snapshot');
    await this.log.db
      .insert(snapshots)
      .values({ ...heading, id, projectId, workspaceId, trees, createdAt: this.clock.now() });
    this.activity.tell(workspaceId, { type: 'files_changed' });
    return { id, trees };
  }

  /** Drops the snapshots past the limit, and the hidden refs that only they needed. The caller has the workspace's turn. */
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
    for (const checkout of await listCheckouts(db, workspaceId)) {
      const { repositoryId, baseCommit, lastState } = checkout;
      const states = [lastState, ...[...this.openTurns].map((before) => before[repositoryId])];
      const saved = kept.map(({ trees }) => trees[repositoryId]);
      const needed = [
        baseCommit,
        ...states.flatMap((state) => (state ? objectsOf(state) : [])),
        ...saved.flatMap((pair) => [pair?.before, pair?.after]),
        ...saved.flatMap((pair) => Object.values(pair?.positions ?? {}).flatMap(commitsOf)),
      ];
      await this.host.checkouts.dropSnapshots(
        checkout,
        needed.filter((id) => typeof id === 'string'),
      );
    }
  }
}
