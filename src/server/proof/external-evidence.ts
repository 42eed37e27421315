import { and, eq, inArray, like, or } from 'drizzle-orm';
import type { Actor } from '@/domain/access';
import { holdsTree } from '@/domain/assessment';
import { AppError } from '@/domain/error';
import type { ExternalEvidenceInput } from '@/domain/proof-input';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { checkouts, workspaces } from '../db/schema/workspaces';
import { addEvidence } from '../evidence/evidence';
import type { EventLog } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { lockTask } from '../tasks/task-row';
import { listRepositories } from '../workspaces/repositories';
import type { Prover } from './prover';

/** Stores CI's result for a commit with the tasks whose work it is. It starts nothing, and completes nothing. */
export async function postEvidence(
  { log, host, prover }: { log: EventLog; host: Host; prover: Prover },
  actor: Actor,
  input: ExternalEvidenceInput,
) {
  if (actor.kind !== 'ci')
    throw new AppError('forbidden', 'External evidence needs a CI token. An owner can make one in Settings.');
  const { projectId } = actor;
  const { name, status, summary, url } = input;
  const matches = await findTasks(log.db, host, projectId, input);
  if (matches.length === 0) {
    throw new AppError(
      'not_found',
      `No task of this project has the commit ${input.commit}. Push the task’s branch, and test that.`,
    );
  }
  for (const { task } of matches) await prover.refresh(task);
  return commitOnce(log, { projectId, operation: 'evidence.post', input }, async (tx) => {
    const items = [];
    for (const { task: found, commit, tree, repositoryId } of matches) {
      const task = await lockTask(tx, projectId, found.id);
      const wasCurrent = holdsTree(task.tree, tree);
      const body = { kind: 'check', name, status, detail: summary, repositoryId, commit, url, wasCurrent } as const;
      items.push({
        task_id: task.id,
        evidence_id: await addEvidence(tx, task, actor, body, { tree }),
        current: wasCurrent,
      });
    }
    return { items };
  });
}

/** Unless one is named, a task matches if its branch is at the commit, or its files are the commit's. */
async function findTasks(db: Db, { repositories }: Host, projectId: string, input: ExternalEvidenceInput) {
  const matches = [];
  for (const repository of await listRepositories(db, projectId)) {
    const commit = await repositories.commitOf(repository.path, input.commit);
    if (!commit) continue;
    const tree = await repositories.treeOf(repository.path, commit);
    const branches = await repositories.branchesAt(repository.path, commit);
    const isItsWork = or(inArray(workspaces.branch, branches), like(tasks.tree, `%${tree}%`));
    const rows = await db
      .select({ task: tasks })
      .from(tasks)
      .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
      .innerJoin(checkouts, eq(checkouts.workspaceId, workspaces.id))
      .where(
        and(
          eq(checkouts.repositoryId, repository.id),
          eq(tasks.archived, false),
          input.task ? eq(tasks.id, input.task) : isItsWork,
        ),
      );
    matches.push(...rows.map(({ task }) => ({ task, commit, tree, repositoryId: repository.id })));
  }
  return matches;
}
