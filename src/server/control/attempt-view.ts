import { desc, eq, getTableColumns, type SQL } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { controlOf, executionOf } from '@/domain/attempt-lifecycle';
import { budgetStandings } from '@/domain/budget';
import type { Attempt } from '@/domain/control';
import type { Db } from '../db/database';
import { approvalOutcomes, approvals, contractAttempts } from '../db/schema/control';
import { tasks } from '../db/schema/tasks';

/** Attempts as every entry point shows them, newest first. Fields are picked by name, so nothing frozen leaks. */
export async function readAttempts(db: Db, now: Date, where: SQL | undefined, page = { offset: 0, limit: 1 }) {
  const { output: _, ...columns } = getTableColumns(contractAttempts);
  const rows = await db
    .select({ row: columns, asked: approvals, settled: approvalOutcomes, taskTitle: tasks.title })
    .from(contractAttempts)
    .innerJoin(tasks, eq(tasks.id, contractAttempts.taskId))
    .leftJoin(approvals, eq(approvals.id, contractAttempts.approvalId))
    .leftJoin(approvalOutcomes, eq(approvalOutcomes.approvalId, approvals.id))
    .where(where)
    .orderBy(desc(contractAttempts.ordinal))
    .offset(page.offset)
    .limit(page.limit);

  return rows.map(({ row, asked, settled, taskTitle }): Attempt => {
    const { id, contractId, taskId, number, revision, stage, ending, exhausted, exitCode, sessionId } = row;
    const { objective, workspaceId, mode, budget } = row.terms;
    const { agent, launcher, git, checks } = row.frozen;
    const elapsed = row.startedAt && {
      wallClockSeconds: Math.round(((row.endedAt ?? now).getTime() - row.startedAt.getTime()) / 1000),
    };
    const hadChanceToReport = (row.startedAt !== null && ending !== null) || (row.spent.turns ?? 0) > 1;
    const facts = { isCommand: agent.kind === 'command', hadChanceToReport, exhausted };
    return {
      id,
      contractId,
      taskId,
      taskTitle,
      number,
      revision,
      stage,
      ending,
      exhausted,
      exitCode,
      sessionId,
      execution: executionOf(row),
      control: controlOf(row),
      approvalState: row.approval,
      objective,
      workspaceId,
      mode,
      launcher,
      git,
      checks: checks.length,
      agent: { id: agent.id, name: agent.name, kind: agent.kind, revision: agent.revision },
      budgets: budgetStandings(budget, { ...row.spent, ...elapsed }, facts),
      approval: asked && {
        id: asked.id,
        status: settled?.outcome ?? 'open',
        requestedBy: asked.requestedBy,
        requestedAt: asked.createdAt.toISOString(),
        expiresAt: asked.expiresAt.toISOString(),
        decidedBy: settled?.by ?? null,
        channel: settled?.channel ?? null,
        note: settled?.note ?? '',
      },
      plannedAt: row.createdAt.toISOString(),
      startedAt: row.startedAt?.toISOString() ?? null,
      endedAt: row.endedAt?.toISOString() ?? null,
    };
  });
}

/** For a task's receipt. */
export const attemptsOfTask = (clock: Clock) => (db: Db, taskId: string, limit: number) =>
  readAttempts(db, new Date(clock.now()), eq(contractAttempts.taskId, taskId), { offset: 0, limit });
