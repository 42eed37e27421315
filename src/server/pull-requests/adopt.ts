import { and, desc, eq, inArray, isNotNull, isNull, or } from 'drizzle-orm';
import { tasks } from '../db/schema/tasks';
import { checkouts, workspaces } from '../db/schema/workspaces';
import type { ForgePull } from '../forges/forge-client';
import type { LinkedRepository } from '../forges/forge-poller';
import { tryLockTask } from '../tasks/task-row';
import type { PullRequestDeps } from './deps';
import { followPullRequest } from './pull-request-row';

/**
 * Follows a pull request from a task's branch, whoever opened it: a person on the forge, an agent, or this server just
 * before a crash. So too one that a task proves, after its forge was removed and added again.
 */
export async function adopt({ db, log }: PullRequestDeps, repository: LinkedRepository, unknown: ForgePull[]) {
  const { repositoryId, forgeId, path } = repository;
  const candidates = unknown.filter(({ state }) => state !== 'closed').toSorted((a, b) => a.number - b.number);
  if (candidates.length === 0) return;
  const branches = candidates.map(({ head }) => head.branch);
  const isProving = and(isNotNull(tasks.provesPull), eq(tasks.archived, false));
  const owners = await db
    .select({ taskId: tasks.id, provesPull: tasks.provesPull, branch: workspaces.branch })
    .from(workspaces)
    .innerJoin(checkouts, and(eq(checkouts.workspaceId, workspaces.id), eq(checkouts.repositoryId, repositoryId)))
    .innerJoin(tasks, and(eq(tasks.workspaceId, workspaces.id), eq(tasks.borrowsWorkspace, false)))
    .where(and(isNull(workspaces.folder), or(inArray(workspaces.branch, branches), isProving)))
    .orderBy(desc(tasks.createdAt));

  for (const pull of candidates) {
    // Anyone can give a branch a task's name in a fork.
    const owner = owners.find(({ provesPull, branch }) =>
      provesPull ? provesPull.url === pull.url : branch === pull.head.branch && !pull.head.isFork,
    );
    if (!owner) continue;
    await log.commit(async (tx) => {
      const task = await tryLockTask(tx, owner.taskId);
      if (task) await followPullRequest(tx, task, { repositoryId, forgeId, path, isOurs: !owner.provesPull }, pull);
    });
  }
}
