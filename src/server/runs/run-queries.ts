import { and, asc, desc, eq, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { limits } from '@/domain/limits';
import type { Run, RunNode, RunSummary } from '@/domain/run';
import type { ListRunsInput, PageInput } from '@/domain/run-input';
import { type Db, readTogether } from '../db/database';
import { nodes, runs, schedules } from '../db/schema/runs';
import { tasks } from '../db/schema/tasks';
import { isOpenNode, type RunLimits } from './run-limits';
import { findRetryId, type NodeRow, noSuchRun, type RunRow, readNodes } from './run-row';
import { noSuchSchedule, scheduleView } from './schedule-row';

const iso = (time: Date | null) => time?.toISOString() ?? null;

function summaryOf({ run, outcome }: { run: RunRow; outcome: RunSummary['outcome'] }): RunSummary {
  const { id, taskId, workTaskId, status, skippedCount, summary, needsReconciling, reconciliation } = run;
  return {
    id,
    taskId,
    workTaskId,
    status,
    outcome,
    skippedCount,
    summary,
    needsReconciling,
    reconciliation,
    scheduledAt: run.scheduledAt.toISOString(),
    startedAt: iso(run.startedAt),
    endedAt: iso(run.endedAt),
    hasWarnings: run.hasWarnings,
    retryOfId: run.retryOfId,
    questions: run.questions.map(({ requestKey: _, ...question }) => question),
  };
}

const nodeView = (node: NodeRow): RunNode => ({
  definition: node.definition,
  status: node.status,
  sessionId: node.sessionId,
  result: node.result,
  resultFile: node.resultFile,
  reason: node.reason,
  unreviewed: node.unreviewed,
  warnings: node.warnings,
  failure: node.failure,
  carriedOver: node.carriedOver,
  turns: node.turns,
});

const selectRuns = (db: Db, projectId: string, where: SQL | undefined) =>
  db
    .select({ run: runs, outcome: tasks.outcome })
    .from(runs)
    .leftJoin(tasks, eq(tasks.id, runs.workTaskId))
    .where(and(eq(runs.projectId, projectId), where));

const selectSchedules = (db: Db, projectId: string, where?: SQL) =>
  db
    .select({
      task: { id: tasks.id, title: tasks.title, prompt: tasks.prompt },
      schedule: schedules,
      summary: tasks.schedule,
    })
    .from(schedules)
    .innerJoin(tasks, eq(tasks.id, schedules.taskId))
    .where(and(eq(schedules.projectId, projectId), where));

const paged = <Item>(found: Item[], { after, limit }: PageInput) => ({
  items: found.slice(0, limit),
  next: found.length > limit ? after + limit : null,
});

export const readRun = (pool: Db, projectId: string, id: string) =>
  readTogether(pool, async (db): Promise<Run> => {
    const [found] = await selectRuns(db, projectId, eq(runs.id, id));
    const [scheduled] = found ? await selectSchedules(db, projectId, eq(schedules.taskId, found.run.taskId)) : [];
    if (!found || !scheduled) throw noSuchRun(id);
    const rows = await readNodes(db, id, found.run.plan ?? scheduled.schedule.plan);
    return {
      ...summaryOf(found),
      coordinatorSessionId: found.run.coordinatorSessionId,
      steps: found.run.steps,
      retryId: await findRetryId(db, id),
      nodes: rows.map(nodeView),
    };
  });

export class RunQueries {
  constructor(
    private readonly db: Db,
    private readonly runLimits: RunLimits,
  ) {}

  async schedule(actor: Actor, id: string) {
    requireRole(actor, 'viewer');
    const [found] = await selectSchedules(this.db, actor.projectId, eq(schedules.taskId, id));
    if (!found) throw noSuchSchedule(id);
    return { ...scheduleView(found.task, found.schedule), lastRun: found.summary?.lastRun ?? null };
  }

  async schedules(actor: Actor, page: PageInput) {
    requireRole(actor, 'viewer');
    const rows = await selectSchedules(this.db, actor.projectId)
      .orderBy((page.newestFirst ? desc : asc)(schedules.ordinal))
      .offset(page.after)
      .limit(page.limit + 1);
    return paged(
      rows.map(({ task, schedule, summary }) => ({
        ...scheduleView(task, schedule),
        lastRun: summary?.lastRun ?? null,
      })),
      page,
    );
  }

  run(actor: Actor, id: string) {
    requireRole(actor, 'viewer');
    return readRun(this.db, actor.projectId, id);
  }

  async runs(actor: Actor, { taskId, status, ...page }: ListRunsInput) {
    requireRole(actor, 'viewer');
    const where = and(taskId ? eq(runs.taskId, taskId) : undefined, status && eq(runs.status, status));
    const rows = await selectRuns(this.db, actor.projectId, where)
      .orderBy((page.newestFirst ? desc : asc)(runs.ordinal))
      .offset(page.after)
      .limit(page.limit + 1);
    return paged(rows.map(summaryOf), page);
  }

  /** The questions that runs wait on, longest waiting first. */
  async questions(actor: Actor) {
    requireRole(actor, 'viewer');
    const rows = await this.db
      .select({ run: runs, title: tasks.title })
      .from(runs)
      .innerJoin(tasks, eq(tasks.id, runs.taskId))
      .where(and(eq(runs.projectId, actor.projectId), isNull(runs.endedAt), eq(runs.status, 'waiting_input')))
      .orderBy(asc(runs.ordinal))
      .limit(limits.largestPage);
    return rows.flatMap(({ run, title }) =>
      summaryOf({ run, outcome: null })
        .questions.slice(-1)
        .map((question) => ({ runId: run.id, taskId: run.taskId, title, question })),
    );
  }

  /** The tasks whose runs would fail if the agent were disabled or removed. */
  async affectedBy(actor: Actor, agentId: string) {
    requireRole(actor, 'viewer');
    const isLive = sql`(${inArray(schedules.status, ['active', 'paused'])} or ${tasks.schedule}->'lastRun'->>'status' in ('running', 'waiting_input'))`;
    return (await selectSchedules(this.db, actor.projectId, isLive).orderBy(asc(schedules.ordinal)))
      .filter(
        ({ schedule: { plan } }) =>
          plan.coordinator === agentId || plan.nodes.some(({ executorId }) => executorId === agentId),
      )
      .map(({ task: { id, title } }) => ({ id, title }));
  }

  async status(actor: Actor) {
    requireRole(actor, 'viewer');
    const { db } = this;
    const { projectId } = actor;
    const open = await db
      .select({ id: runs.id })
      .from(runs)
      .where(and(eq(runs.projectId, projectId), isNull(runs.endedAt)));
    const openNodes = await db
      .select({ id: nodes.sessionId })
      .from(nodes)
      .where(and(eq(nodes.projectId, projectId), isOpenNode));
    const { nodes: nodesPerTask, nodeOutputBytes, nodeEvents, questionsPerRun } = limits;
    return {
      // Each is shown by this very answer: the database was just read, and the built-in coordinator needs no set-up.
      running: true,
      storageHealthy: true,
      coordinatorConfigured: true,
      activeTaskRunIds: open.map(({ id }) => id),
      activeNodeRunIds: openNodes.flatMap(({ id }) => id ?? []),
      limits: { ...this.runLimits, nodesPerTask, nodeOutputBytes, nodeEvents, questionsPerRun },
    };
  }
}
