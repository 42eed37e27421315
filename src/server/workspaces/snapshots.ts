import { isDeepStrictEqual } from 'node:util';
import { and, desc, eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import { failureOf, type SnapshotSummary } from '@/domain/workspace';
import type { RewindInput } from '@/domain/workspace-input';
import type { Clock } from '../clock';
import type { Db } from '../db/database';
import { newId } from '../db/id';
import { snapshots } from '../db/schema/workspaces';
import { listPaths } from '../git/git';
import { filesInTheWay, keepState, readState, replaceFiles } from '../git/snapshot';
import { worktreeFault } from '../git/worktree';
import type { EventLog } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import type { Audience } from './audience';
import {
  type Entry,
  findWorkspace,
  isMade,
  listCheckouts,
  type MadeCheckout,
  refuseWhileAgentWorks,
  updateCheckout,
} from './workspace-row';
import { unavailable, type Workspaces } from './workspaces';

/** Tree ids, by repository. */
type Trees = Record<string, string>;

export async function findSnapshot(db: Db, workspaceId: string, id: string) {
  const [snapshot] = await db
    .select()
    .from(snapshots)
    .where(and(eq(snapshots.workspaceId, workspaceId), eq(snapshots.id, id)));
  if (!snapshot) throw new AppError('not_found', `This workspace has no snapshot ${id}.`);
  return snapshot;
}

/** Keeps the whole tree of each checkout in hidden refs. The index and the branch are never touched. */
export class Snapshots {
  constructor(
    private readonly log: EventLog,
    private readonly workspaces: Workspaces,
    private readonly audience: Audience,
    private readonly clock: Clock,
  ) {}

  /**
   * Call before a turn, and call what it returns after it. Looking before as well keeps a person's edits between turns
   * out of the turn's diff.
   */
  async aroundTurn(workspace: { id: string; projectId: string }, message: string) {
    const capture = () =>
      this.workspaces.lanes.run(workspace.id, async () =>
        this.capture((await listCheckouts(this.log.db, workspace.id)).filter(isMade)),
      );
    const before = await capture();
    return async () => {
      const after = await capture();
      await this.record(workspace, 'turn', firstLine(message), before, after);
      return Object.keys(after).length > 0 ? { changed: !isDeepStrictEqual(before, after) } : undefined;
    };
  }

  /** Newest first. */
  async list(entry: Entry): Promise<SnapshotSummary[]> {
    const { db } = this.log;
    const { workspace } = await findWorkspace(db, entry);
    const rows = await db
      .select()
      .from(snapshots)
      .where(eq(snapshots.workspaceId, workspace.id))
      .orderBy(desc(snapshots.ordinal))
      .limit(limits.largestPage);
    return rows.map(({ id, kind, label, trees, createdAt }) => {
      return {
        id,
        kind,
        label,
        changed: Object.values(trees).some(({ before, after }) => before !== after),
        createdAt: createdAt.toISOString(),
      };
    });
  }

  /** "Restore to here". What it replaces is kept as a snapshot first, so it can itself be undone. */
  rewind(entry: Entry, input: RewindInput) {
    const { db } = this.log;
    const request = { projectId: entry.projectId, operation: 'workspace.rewind', input };
    return this.workspaces.exclusively(entry, async (workspace) => {
      if (await earlierResult(db, request)) return;
      await refuseWhileAgentWorks(db, workspace.id);
      const { trees } = await findSnapshot(db, workspace.id, input.snapshotId);
      const target = Object.fromEntries(
        Object.entries(trees).map(([repositoryId, pair]) => [repositoryId, pair[input.to]]),
      );
      const current = await this.capture(workspace.checkouts, { thorough: true });
      const moves = workspace.checkouts.map((checkout) => {
        const from = current[checkout.repositoryId] ?? 'HEAD';
        return { checkout, from, to: target[checkout.repositoryId] ?? from };
      });
      const inTheWay = (
        await Promise.all(moves.map(({ checkout, from, to }) => filesInTheWay(checkout.path, from, to)))
      ).flat();
      if (inTheWay.length > 0) {
        throw new AppError(
          'conflict',
          `This would overwrite ignored files, which no snapshot holds. Move them away first:\n${listPaths(inTheWay)}`,
        );
      }
      await this.record(workspace, 'before_restore', '', target, current);
      for (const { checkout, from, to } of moves) await replaceFiles(checkout, from, to);
      await commitOnce(this.log, request, async () => ({}));
    });
  }

  /** The caller holds the workspace's lane. */
  async capture(checkouts: MadeCheckout[], { thorough = false } = {}): Promise<Trees> {
    const trees: Trees = {};
    for (const checkout of checkouts) {
      const fault = await worktreeFault(checkout);
      if (fault) throw unavailable(failureOf(fault, checkout.name, 'checking'));
      const { state, isPartial } = await readState(checkout, { thorough });
      if (thorough && isPartial)
        throw new AppError('precondition', `git could not save every file of ${checkout.name}, so none was replaced.`);
      const { lastState: last } = checkout;
      if (last?.tree !== state.tree || last.head !== state.head || last.branch !== state.branch || last.index) {
        await Promise.all([
          keepState(checkout.repository, checkout.workspaceId, state),
          updateCheckout(this.log.db, checkout, { lastState: state }),
        ]);
      }
      trees[checkout.repositoryId] = state.tree;
    }
    return trees;
  }

  private async record(
    { id: workspaceId, projectId }: { id: string; projectId: string },
    kind: SnapshotSummary['kind'],
    label: string,
    before: Trees,
    after: Trees,
  ) {
    const trees = Object.fromEntries(
      Object.entries(after).map(([repositoryId, tree]) => [
        repositoryId,
        { before: before[repositoryId] ?? tree, after: tree },
      ]),
    );
    await this.log.db
      .insert(snapshots)
      .values({ id: newId('snapshot'), projectId, workspaceId, kind, label, trees, createdAt: this.clock.now() });
    this.audience.tell(workspaceId, { type: 'files_changed' });
  }
}
