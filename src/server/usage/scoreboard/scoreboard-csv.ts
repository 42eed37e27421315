import type { Scoreboard } from '@/domain/scoreboard';
import { toCsv } from '../csv';

const COLUMNS = [
  'repository',
  'agent',
  'model',
  'first_tries',
  'verified_first_try',
  'said_done',
  'contradicted',
  'verified_tasks',
  'priced_tasks',
  'usd_per_verified_task',
  'cost_basis',
];

/** One row for each repository, agent and model, so that the counts can be summed in any direction. */
export function scoreboardCsv({ byRepository }: Scoreboard) {
  const rows = byRepository.flatMap(({ label, byAgent }) =>
    byAgent.map(({ agent, model, firstTry, contradicted, verified }) => [
      label,
      agent,
      model,
      firstTry.of,
      firstTry.count,
      contradicted.of,
      contradicted.count,
      verified.tasks,
      verified.priced,
      verified.costPerTask?.toFixed(6),
      verified.costBasis,
    ]),
  );
  return toCsv([COLUMNS, ...rows]);
}
