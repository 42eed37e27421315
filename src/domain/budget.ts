export const budgetNames = ['turns', 'toolCalls', 'tokens', 'costUsd', 'wallClockSeconds'] as const;
export type BudgetName = (typeof budgetNames)[number];

/** The limits of an attempt. Only the time limit is required. */
export type Budget = Partial<Record<BudgetName, number>> & { wallClockSeconds: number };

/** What an attempt has used. A missing entry is unknown, not zero. */
export type Spent = Partial<Record<BudgetName, number>>;

/** In English, for the CLI, for summaries and as that part of the English catalogue. */
export const budgetText: Record<BudgetName, string> = {
  turns: 'Turns',
  toolCalls: 'Tool calls',
  tokens: 'Tokens',
  costUsd: 'Cost',
  wallClockSeconds: 'Wall clock',
};

export interface BudgetStanding {
  name: BudgetName;
  limit: number;
  spent: number | null;
  /** `awaiting_figures`: it is enforced if the agent turns out to give any. */
  status: 'enforced' | 'awaiting_figures' | 'unenforceable' | 'exhausted';
}

export const overspent = (budget: Budget, spent: Spent) =>
  budgetNames.find((name) => (spent[name] ?? 0) > (budget[name] ?? Infinity));

export function budgetStandings(
  budget: Budget,
  spent: Spent,
  facts: { isCommand: boolean; hadChanceToReport: boolean; exhausted: BudgetName | null },
): BudgetStanding[] {
  const statusOf = (name: BudgetName) => {
    if (name === facts.exhausted) return 'exhausted';
    if (name === 'wallClockSeconds' || spent[name] !== undefined) return 'enforced';
    if (facts.isCommand) return 'unenforceable';
    if (name === 'turns' || name === 'toolCalls') return 'enforced';
    return facts.hadChanceToReport ? 'unenforceable' : 'awaiting_figures';
  };
  return budgetNames.flatMap((name) => {
    const limit = budget[name];
    return limit === undefined ? [] : [{ name, limit, spent: spent[name] ?? null, status: statusOf(name) }];
  });
}
