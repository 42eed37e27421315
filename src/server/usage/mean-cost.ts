import type { UsageReport } from '@/domain/usage';
import { sumLines, type UsageLine } from './usage-lines';

/** Takes each task's lines. A task whose cost is known only in part would pull the mean down, so it is left out. */
export function meanCost(byTask: UsageLine[][]): UsageReport['verified'] {
  const priced = byTask.filter((own) => own.length > 0 && own.every(({ cost }) => cost?.currency === 'USD'));
  const { cost, costBasis } = sumLines(priced.flat(), 'USD');
  return { tasks: byTask.length, priced: priced.length, costPerTask: cost && cost.amount / priced.length, costBasis };
}
