import { and, asc, eq, inArray, isNotNull, type SQL } from 'drizzle-orm';
import { isOwnCheckout } from '@/domain/git-state';
import { shownPullRequest } from '@/domain/pull-request';
import type { Db } from '../db/database';
import { type BranchRow, taskBranches } from '../db/schema/branches';
import { pullRequests } from '../db/schema/pull-requests';
import { sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { checkouts } from '../db/schema/workspaces';
import { isWorking } from '../tasks/session-conditions';
import { emptyBranch } from '../workspaces/branch-row';
import { listCheckouts, type MadeCheckout, wasMade } from '../workspaces/workspace-row';

/** A checkout of a task on the board, with all that the database knows about its branch. */
export interface FollowedBranch {
  /** Its folder may be gone. */
  checkout: MadeCheckout;
  branch: BranchRow;
  /** The task that owns the workspace. */
  taskId: string;
  /** The files as the last proof read them, if no newer reading is due. */
  treeAtProof: string | null;
  pull: Pick<typeof pullRequests.$inferSelect, 'state' | 'headTree'> | null;
  /** The last commits of its merged pull requests, newest first, as far as the repository has them. */
  mergedCommits: string[];
}

/** Those of the tasks that match, in four queries. A person's own checkout has no branch that is the task's. */
export async function listFollowedBranches(db: Db, where: SQL | undefined): Promise<FollowedBranch[]> {
  const made = db.select({ id: checkouts.workspaceId }).from(checkouts).where(isNotNull(checkouts.gitDir));
  const onBoard = and(eq(tasks.archived, false), eq(tasks.observed, false), inArray(tasks.workspaceId, made), where);
  const { id, workspaceId, tree, proofDue } = tasks;
  const found = await db
    .select({ id, workspaceId, tree, proofDue })
    .from(tasks)
    .where(onBoard)
    .orderBy(asc(tasks.borrowsWorkspace), asc(tasks.id));
  const owners = new Map(found.toReversed().map((task) => [task.workspaceId, task]));
  if (owners.size === 0) return [];

  const all = await listCheckouts(db, ...owners.keys());
  const rows = await db
    .select()
    .from(taskBranches)
    .where(inArray(taskBranches.workspaceId, [...owners.keys()]));
  const { taskId, repositoryId, state, headCommit, headTree } = pullRequests;
  const pulls = await db
    .select({ taskId, repositoryId, state, headCommit, headTree })
    .from(pullRequests)
    .where(inArray(taskId, db.select({ id }).from(tasks).where(onBoard)))
    .orderBy(asc(pullRequests.ordinal));
  const branches = new Map(rows.map((row) => [`${row.workspaceId} ${row.repositoryId}`, row]));

  return all.filter(wasMade).flatMap((checkout) => {
    const task = owners.get(checkout.workspaceId);
    if (!task || isOwnCheckout(checkout)) return [];
    // A task's tree names one for each checkout. What follows a `~` stands for edits inside nested repositories.
    const read = task.tree?.split('+')[checkout.workspace.repositories.indexOf(checkout.repository)]?.split('~')[0];
    const own = pulls.filter((pull) => pull.taskId === task.id && pull.repositoryId === checkout.repositoryId);
    return {
      checkout,
      branch: branches.get(`${checkout.workspaceId} ${checkout.repositoryId}`) ?? emptyBranch(checkout),
      taskId: task.id,
      treeAtProof: (task.proofDue?.stage !== 'tree' && read) || null,
      pull: shownPullRequest(own) ?? null,
      mergedCommits: own.flatMap((pull) => (pull.state === 'merged' && pull.headTree ? pull.headCommit : [])).reverse(),
    };
  });
}

export const listBranchesOf = (db: Db, workspaceId: string) =>
  listFollowedBranches(db, eq(tasks.workspaceId, workspaceId));

/** Nothing follows a pull request that `gh` opened, so it counts as open. */
export const hasOpenPull = ({ pull, branch }: FollowedBranch) => (pull ? pull.state === 'open' : branch.ghUrl !== null);

/** An agent that is only starting counts too. */
export async function isAgentAtWork(db: Db, workspaceId: string) {
  const inWorkspace = eq(tasks.workspaceId, workspaceId);
  const users = db.select({ id: tasks.id }).from(tasks).where(inWorkspace);
  return (
    (await db.$count(sessions, and(inArray(sessions.taskId, users), isWorking))) > 0 ||
    (await db.$count(tasks, and(inWorkspace, eq(tasks.runsAttempt, true)))) > 0
  );
}
