import { eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { groupBy } from '@/domain/group-by';
import { noTokens, totalTokens, type UsageGroup, type UsageReport } from '@/domain/usage';
import type { Period, ReportInput } from '@/domain/usage-input';
import { type Db, readTogether } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { toCsv } from './csv';
import { meanCost } from './mean-cost';
import { PRICES_DATED } from './prices';
import type { TaskGroup } from './task-group';
import { readTaskPeople } from './task-people';
import { readTaskRepositories } from './task-repositories';
import { readLines, sumLines, type UsageLine } from './usage-lines';

const CSV_COLUMNS = [
  'day',
  'task_id',
  'task',
  'agent',
  'model',
  'input',
  'cache_write',
  'cache_read',
  'output',
  'cost',
  'currency',
  'cost_basis',
  'basis',
  'unattributed',
  'uncertain',
  'person',
  'repository',
];

const sumDollars = (lines: UsageLine[]) => sumLines(lines, 'USD');

const groupsOf = (lines: UsageLine[], keyOf: (line: UsageLine) => string): UsageGroup[] =>
  [...groupBy(lines, keyOf)]
    .map(([key, own]) => ({ key, label: key, ...sumDollars(own) }))
    .sort((a, b) => totalTokens(b.tokens ?? noTokens) - totalTokens(a.tokens ?? noTokens) || (a.key < b.key ? -1 : 1));

function taskGroupsOf(lines: UsageLine[], groupOf: (taskId: string | null) => TaskGroup) {
  const labels = new Map(lines.map(({ taskId }) => groupOf(taskId)).map(({ key, label }) => [key, label]));
  const groups = groupsOf(lines, ({ taskId }) => groupOf(taskId).key);
  return groups.map((group) => ({ ...group, label: labels.get(group.key) ?? '' }));
}

export class UsageReports {
  constructor(private readonly db: Db) {}

  async report(actor: Actor, { offset, limit, ...period }: ReportInput): Promise<UsageReport> {
    const { all, lines, taskOf, personOf, repositoryOf } = await this.read(actor, period);
    const { tokens, ...whole } = sumDollars(lines);
    const known = lines.filter(({ basis }) => basis !== 'unknown');
    const byTask = groupsOf(known, ({ taskId }) => taskId ?? '');
    // A task that was worked on in the period counts with all that it cost, and a race with all its entrants.
    const wholeTaskOf = ({ taskId }: UsageLine) => taskOf(taskId)?.entrantOfId ?? taskId;
    const verifiedIds = new Set(lines.map(wholeTaskOf).filter((id) => taskOf(id)?.outcome === 'verified'));
    const verifiedLines = all.filter((line) => verifiedIds.has(wholeTaskOf(line)));
    return {
      totals: tokens ?? noTokens,
      ...whole,
      byDay: groupsOf(known, ({ day }) => day).sort((a, b) => (a.key < b.key ? -1 : 1)),
      byModel: groupsOf(known, ({ model }) => model),
      byAgent: groupsOf(known, ({ agent }) => agent),
      byPerson: taskGroupsOf(known, personOf),
      byRepository: taskGroupsOf(known, repositoryOf),
      byTask: byTask
        .slice(offset, offset + limit)
        .map((group) => ({ ...group, label: taskOf(group.key)?.title ?? '' })),
      tasks: byTask.length,
      verified: meanCost([...groupBy(verifiedLines, wholeTaskOf).values()]),
      pricesDated: PRICES_DATED,
    };
  }

  async csv(actor: Actor, period: Period) {
    const { lines, taskOf, personOf, repositoryOf } = await this.read(actor, period);
    const rows = lines
      .sort((a, b) => a.day.localeCompare(b.day))
      .map(({ day, taskId, agent, model, tokens, cost, costBasis, basis, isUnattributed, isUncertain }) => [
        day,
        taskId,
        taskOf(taskId)?.title,
        agent,
        model,
        tokens?.input,
        tokens?.cacheWrite,
        tokens?.cacheRead,
        tokens?.output,
        cost?.amount.toFixed(6),
        cost?.currency,
        costBasis,
        basis,
        `${isUnattributed}`,
        `${isUncertain}`,
        personOf(taskId).label,
        repositoryOf(taskId).label,
      ]);
    return toCsv([CSV_COLUMNS, ...rows]);
  }

  private read(actor: Actor, { from = '', to = '9999' }: Period) {
    requireRole(actor, 'viewer');
    const { projectId } = actor;
    return readTogether(this.db, async (db) => {
      const all = await readLines(db, { projectId });
      const { id, title, outcome, entrantOfId } = tasks;
      const rows = await db
        .select({ id, title, outcome, entrantOfId })
        .from(tasks)
        .where(eq(tasks.projectId, projectId));
      const byId = new Map(rows.map((task) => [task.id, task]));
      const lines = all.filter(({ day }) => day >= from && day <= to);
      return {
        all,
        lines,
        taskOf: (taskId: string | null) => byId.get(taskId ?? ''),
        personOf: await readTaskPeople(db, projectId),
        repositoryOf: await readTaskRepositories(db, projectId),
      };
    });
  }
}
