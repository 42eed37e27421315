import { clientNames, type ImportStatus } from '@/domain/observed';
import { costBasisText, describeCost, describeUsage, tokenKinds, type UsageReport } from '@/domain/usage';
import { columns } from './output';

export const groupings = {
  day: 'byDay',
  model: 'byModel',
  agent: 'byAgent',
  task: 'byTask',
  person: 'byPerson',
  repository: 'byRepository',
} as const;

const count = (amount: number) => amount.toLocaleString('en');

export function describeImport(imported: UsageReport & ImportStatus) {
  const { sources, sessions, problems, malformedLines, unreadable, uncertain } = imported;
  return [
    columns(
      sources.map(({ client, folders, logs }) => [
        clientNames[client],
        folders.length > 0 ? `${count(logs)} logged in ${folders.join(', ')}` : 'not found',
      ]),
    ),
    `\nSessions: ${count(sessions)}. ${sessions > 0 ? describeUsage({ ...imported, tokens: imported.totals }) : ''}`,
    uncertain > 0 && `Forks whose own usage is uncertain: ${count(uncertain)}.`,
    malformedLines + unreadable > 0 &&
      `Skipped: ${count(malformedLines)} malformed or overlong lines, ${count(unreadable)} unreadable logs.`,
    ...problems.map(({ path, error, malformedLines: lines }) => `  ${path}: ${error ?? `${count(lines)} skipped`}`),
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeReport(report: UsageReport, by: keyof typeof groupings) {
  if (report.basis === 'unknown') return 'No usage yet. "taskproof usage import" reads your agents’ logs.';
  const { costPerTask, costBasis, priced } = report.verified;
  const unlisted = report.tasks - report.byTask.length;
  return [
    columns([
      [by.toUpperCase(), 'INPUT', 'CACHE WRITE', 'CACHE READ', 'OUTPUT', 'COST', 'BASIS'],
      ...report[groupings[by]].map((group) => [
        group.label || `(no ${by})`,
        ...tokenKinds.map((kind) => (group.tokens ? count(group.tokens[kind]) : 'unknown')),
        describeCost(group),
        group.cost ? group.costBasis : '',
      ]),
    ]),
    by === 'task' && unlisted > 0 && `And ${count(unlisted)} more. "taskproof usage export" has them all.`,
    `\n${describeUsage({ ...report, tokens: report.totals })}`,
    costPerTask !== null &&
      `A verified task costs ${costPerTask.toFixed(2)} USD, over ${priced} of them: ${costBasisText[costBasis]}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
