import { and, count, eq, exists, sql } from 'drizzle-orm';
import { withFacts } from '@/domain/proof-summary';
import type { Execution, ProofSummary } from '@/domain/task';
import { verdictOf } from '@/domain/verdict';
import type { Db } from '../db/database';
import { launches, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import { hasOwnCard } from '../tasks/task-row';

const isOpenIn = (projectId: string) =>
  and(eq(tasks.projectId, projectId), eq(tasks.archived, false), eq(tasks.observed, false));

/** The tasks on a project's boards. Those that are alike in all that is asked here come as one row, with a count. */
export async function countTasks(db: Db, projectId: string) {
  const isRunning = exists(
    db
      .select()
      .from(launches)
      .where(and(eq(launches.taskId, tasks.id), eq(launches.execution, 'running'))),
  );
  // Of the texts and the trees, a verdict asks only whether they are there, and whether they differ.
  const facts = db
    .select({
      state: tasks.state,
      status: tasks.status,
      outcome: tasks.outcome,
      proof: tasks.proof,
      provesPull: tasks.provesPull,
      execution: sql<Execution | null>`case when ${isRunning} then 'running' end`.as('execution'),
      checking: sql<ProofSummary['checking']>`${tasks.proofDue} ->> 'stage'`.as('checking'),
      blocker: sql<string | null>`left(${tasks.blocker}, 0)`.as('blocker'),
      decisionId: sql<string | null>`left(${tasks.decisionId}, 0)`.as('decision_id'),
      tree: sql<string | null>`case when ${tasks.tree} <> ${tasks.provenTree} then ${tasks.tree} end`.as('tree'),
      provenTree: sql<string | null>`nullif(${tasks.provenTree}, ${tasks.tree})`.as('proven_tree'),
    })
    .from(tasks)
    .where(and(isOpenIn(projectId), hasOwnCard))
    .as('facts');
  const { state, status, outcome, proof, provesPull, execution, checking, blocker, decisionId, tree, provenTree } =
    facts;
  const task = {
    state,
    status,
    outcome,
    proof,
    provesPull,
    execution,
    checking,
    blocker,
    decisionId,
    tree,
    provenTree,
  };
  const groups = await db
    .select({ ...task, count: count() })
    .from(facts)
    .groupBy(...Object.values(task));

  return groups.map((group) => {
    const summary = { ...withFacts(group.proof, group), checking: group.checking, runningCheckId: null };
    const verdict = verdictOf({ ...group, proof: summary });
    return { state: group.state, status: group.status, verdict, count: group.count };
  });
}

/** Those of a race's entrants and of scheduled runs count too. */
export const countSessions = (db: Db, projectId: string) =>
  db
    .select({ state: sessions.state, count: count() })
    .from(sessions)
    .innerJoin(tasks, eq(tasks.id, sessions.taskId))
    .where(isOpenIn(projectId))
    .groupBy(sessions.state);
