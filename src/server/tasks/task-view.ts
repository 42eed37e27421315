import { asc, desc, eq, getTableColumns, inArray, type SQL, sql } from 'drizzle-orm';
import { withFacts } from '@/domain/proof-summary';
import type { Execution, Task } from '@/domain/task';
import { reviewOn } from '@/domain/task-review';
import { verdictOf } from '@/domain/verdict';
import { type Db, readTogether } from '../db/database';
import { pageOf } from '../db/page';
import { launches, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { steps } from '../db/schema/workflows';
import { workspaces } from '../db/schema/workspaces';
import { readUsages } from '../usage/task-usage';
import { listCheckouts, workspaceView } from '../workspaces/workspace-row';
import { isAsking } from './session-conditions';
import { readDeliveries } from './task-deliveries';

/** Tasks as every entry point shows them, most recently moved first. */
export const readTasks = (db: Db, where: SQL | undefined, page = { offset: 0, limit: 1 }) =>
  readTogether(db, (together) => queryTasks(together, where, page));

export const readTaskPage = async (db: Db, where: SQL | undefined, page: { offset: number; limit: number }) =>
  pageOf(await readTasks(db, where, { ...page, limit: page.limit + 1 }), page);

async function queryTasks(db: Db, where: SQL | undefined, page: { offset: number; limit: number }): Promise<Task[]> {
  const newestLaunch = db
    .select({ execution: launches.execution })
    .from(launches)
    .where(eq(launches.taskId, tasks.id))
    .orderBy(desc(inArray(launches.execution, ['queued', 'running'])), desc(launches.ordinal))
    .limit(1);
  const { setupLog: _, ...workspaceColumns } = getTableColumns(workspaces);
  const rows = await db
    .select({
      task: {
        id: tasks.id,
        revision: tasks.revision,
        title: tasks.title,
        state: tasks.state,
        workflowId: tasks.workflowId,
        stepId: tasks.stepId,
        awaitsDependencies: tasks.awaitsDependencies,
        awaitsSlot: tasks.awaitsSlot,
        pendingMove: tasks.pendingMove,
        blocker: tasks.blocker,
        subtasks: tasks.subtasks,
        fixAttempts: tasks.fixAttempts,
        schedule: tasks.schedule,
        runOfId: tasks.runOfId,
        race: tasks.race,
        entrantOfId: tasks.entrantOfId,
        outcome: tasks.outcome,
        control: tasks.control,
        runsAttempt: tasks.runsAttempt,
        review: tasks.review,
        failure: tasks.failure,
        agentId: tasks.agentId,
        assigneeId: tasks.assigneeId,
        archived: tasks.archived,
        observed: tasks.observed,
        issue: tasks.issue,
        provesPull: tasks.provesPull,
        parentId: tasks.parentId,
        borrowsWorkspace: tasks.borrowsWorkspace,
      },
      times: { createdAt: tasks.createdAt, updatedAt: tasks.updatedAt, enteredStepAt: tasks.enteredStepAt },
      primarySessionId: tasks.primarySessionId,
      proof: { counts: tasks.proof, due: tasks.proofDue, runningCheckId: tasks.runningCheckId },
      completion: { tree: tasks.tree, provenTree: tasks.provenTree, decisionId: tasks.decisionId },
      step: steps.name,
      execution: sql<Execution | null>`${newestLaunch}`,
      workspace: workspaceColumns,
    })
    .from(tasks)
    .innerJoin(steps, eq(steps.id, tasks.stepId))
    .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
    .where(where)
    .orderBy(desc(tasks.enteredStepAt), desc(tasks.id))
    .offset(page.offset)
    .limit(page.limit);
  if (rows.length === 0) return [];

  const taskIds = rows.map(({ task }) => task.id);
  const sessionRows = await readSessions(db, taskIds);
  const usageOf = await readUsages(db, taskIds);
  const checkoutRows = await listCheckouts(db, ...rows.map(({ workspace }) => workspace.id));
  const deliveriesOf = await readDeliveries(db, taskIds);
  return rows.map(({ task, times, proof, completion, primarySessionId, step, execution, workspace }) => {
    const ownCheckouts = checkoutRows.filter((checkout) => checkout.workspaceId === workspace.id);
    const summary = {
      ...withFacts(proof.counts, { ...task, ...completion }),
      checking: proof.due?.stage ?? null,
      runningCheckId: proof.runningCheckId,
    };
    return {
      ...task,
      step,
      execution,
      usage: usageOf(task.id),
      proof: summary,
      review: reviewOn(task.review, completion.tree),
      verdict: verdictOf({ ...task, ...completion, execution, proof: summary }),
      repositories: ownCheckouts.map(({ repositoryId, name }) => ({ id: repositoryId, name })),
      delivery: deliveriesOf({ id: task.id, tree: completion.tree }, ownCheckouts),
      workspace: workspaceView(workspace, ownCheckouts),
      sessions: sessionRows
        .filter(({ taskId }) => taskId === task.id)
        .map(({ taskId: _, seat, ...session }) => ({
          ...session,
          seat: seat && { runId: seat.runId, nodeId: seat.nodeId, isOpen: seat.isOpen },
          primary: session.id === primarySessionId,
        })),
      createdAt: times.createdAt.toISOString(),
      updatedAt: times.updatedAt.toISOString(),
      enteredStepAt: times.enteredStepAt.toISOString(),
    };
  });
}

function readSessions(db: Db, taskIds: string[]) {
  const { id, taskId, state, agentId, agentName, followUp, seat, replacedBy, limitWait } = sessions;
  const asking = isAsking(db).mapWith(Boolean);
  return db
    .select({ id, taskId, state, agentId, agentName, followUp, seat, replacedBy, limitWait, asking })
    .from(sessions)
    .where(inArray(sessions.taskId, taskIds))
    .orderBy(asc(sessions.ordinal));
}
