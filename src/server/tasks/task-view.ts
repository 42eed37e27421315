import { and, asc, desc, eq, exists, inArray, type SQL, sql } from 'drizzle-orm';
import type { Execution, Task } from '@/domain/task';
import type { Db } from '../db/database';
import { attempts, checkouts, messages, repositories, sessions, steps, tasks, workspaces } from '../db/schema';

/** Tasks as every door shows them, most recently moved first. */
export async function readTasks(db: Db, where: SQL | undefined, page = { offset: 0, limit: 1 }): Promise<Task[]> {
  const newestAttempt = db
    .select({ execution: attempts.execution })
    .from(attempts)
    .where(eq(attempts.taskId, tasks.id))
    .orderBy(desc(attempts.ordinal))
    .limit(1);
  const { id, revision, title, state, workflowId, stepId, outcome, control, agentId, archived } = tasks;
  const { createdAt, updatedAt, enteredStepAt, primarySessionId } = tasks;
  const rows = await db
    .select({
      task: { id, revision, title, state, workflowId, stepId, outcome, control, agentId, archived },
      times: { createdAt, updatedAt, enteredStepAt },
      primarySessionId,
      step: steps.name,
      execution: sql<Execution | null>`${newestAttempt}`,
      workspace: workspaces,
    })
    .from(tasks)
    .innerJoin(steps, eq(steps.id, tasks.stepId))
    .innerJoin(workspaces, eq(workspaces.id, tasks.workspaceId))
    .where(where)
    .orderBy(desc(tasks.enteredStepAt), desc(tasks.id))
    .offset(page.offset)
    .limit(page.limit);
  if (rows.length === 0) return [];

  const sessionRows = await readSessions(
    db,
    rows.map(({ task }) => task.id),
  );
  const checkoutRows = await readCheckouts(
    db,
    rows.map(({ workspace }) => workspace.id),
  );
  return rows.map(({ task, times, primarySessionId, step, execution, workspace }) => {
    const own = checkoutRows.filter((checkout) => checkout.workspaceId === workspace.id);
    const paths = own.filter((checkout) => checkout.baseCommit).map((checkout) => checkout.path);
    return {
      ...task,
      step,
      execution,
      repositories: own.map(({ id, name }) => ({ id, name })),
      workspace: { status: workspace.status, paths, branch: paths.length > 0 ? workspace.branch : null },
      sessions: sessionRows
        .filter(({ taskId }) => taskId === task.id)
        .map(({ taskId: _, ...session }) => ({ ...session, primary: session.id === primarySessionId })),
      createdAt: times.createdAt.toISOString(),
      updatedAt: times.updatedAt.toISOString(),
      enteredStepAt: times.enteredStepAt.toISOString(),
    };
  });
}

function readSessions(db: Db, taskIds: string[]) {
  const openRequests = db
    .select({ id: messages.id })
    .from(messages)
    .where(
      and(eq(messages.sessionId, sessions.id), sql`${messages.open} and ${messages.body}->>'kind' = 'permission'`),
    );
  const { id, taskId, state, agentId, agentName, followUp } = sessions;
  return db
    .select({ id, taskId, state, agentId, agentName, followUp, asking: exists(openRequests).mapWith(Boolean) })
    .from(sessions)
    .where(inArray(sessions.taskId, taskIds))
    .orderBy(asc(sessions.ordinal));
}

function readCheckouts(db: Db, workspaceIds: string[]) {
  const { workspaceId, path, baseCommit } = checkouts;
  return db
    .select({ workspaceId, path, baseCommit, id: repositories.id, name: repositories.name })
    .from(checkouts)
    .innerJoin(repositories, eq(repositories.id, checkouts.repositoryId))
    .where(inArray(checkouts.workspaceId, workspaceIds))
    .orderBy(asc(checkouts.position));
}
