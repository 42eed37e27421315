import {
  type AgentScore,
  FEWEST_FOR_SHARE,
  type Rate,
  type Score,
  type Scoreboard,
  shareOf,
} from '@/domain/scoreboard';
import { describeDollars } from '@/domain/usage';
import { columns } from './output';

export const scoreboardGroupings = ['agent', 'repository'] as const;
export type ScoreboardGrouping = (typeof scoreboardGroupings)[number];

const HEADINGS = ['AGENT', 'MODEL', 'VERIFIED AT FIRST TRY', '"DONE" CONTRADICTED', 'COST OF A VERIFIED TASK'];

const LEGEND = [
  'An agent says "done" by finishing a turn with changed files, or by asking to complete its task.',
  'First try: at a task’s first "done", every check passed, with no retry and no finding.',
  'Contradicted: a check failed on those files, the old tests failed, or tests went missing.',
  `A percentage needs ${FEWEST_FOR_SHARE} cases. The range beside it is its 95% interval.`,
];

const percent = (share: number) => Math.round(100 * share);

function describeRate(rate: Rate) {
  if (rate.of === 0) return 'none';
  const counts = `${rate.count} of ${rate.of}`;
  const known = shareOf(rate);
  return known ? `${counts}, ${percent(known.share)}% (${percent(known.low)}-${percent(known.high)}%)` : counts;
}

function describeMeanCost({ tasks, priced, costPerTask }: Score['verified']) {
  if (tasks === 0) return 'none verified';
  const cost = costPerTask === null ? 'unknown' : describeDollars(costPerTask);
  return `${cost} (${priced} of ${tasks} priced)`;
}

const figures = ({ firstTry, contradicted, verified }: Score) => [
  describeRate(firstTry),
  describeRate(contradicted),
  describeMeanCost(verified),
];

const agentRow = (score: AgentScore) => [score.agent, score.model ?? 'unknown', ...figures(score)];

/** The agents' rows, and their sum if there are several. */
const rowsWithTotal = (byAgent: AgentScore[], total: Score) => [
  ...byAgent.map(agentRow),
  ...(byAgent.length > 1 ? [['(all)', '', ...figures(total)]] : []),
];

export function describeScoreboard({ total, byAgent, byRepository }: Scoreboard, by: ScoreboardGrouping) {
  if (byAgent.length === 0) return 'No agent’s work was checked in this period. Only tasks with checks are scored.';
  const repositoryRows = byRepository.flatMap((repository) =>
    rowsWithTotal(repository.byAgent, repository).map((row) => [repository.label || '(no repository)', ...row]),
  );
  const rows =
    by === 'agent' ? [HEADINGS, ...rowsWithTotal(byAgent, total)] : [['REPOSITORY', ...HEADINGS], ...repositoryRows];
  return [columns(rows), '', ...LEGEND].join('\n');
}
