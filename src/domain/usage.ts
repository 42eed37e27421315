import { counted } from './counted';

/** `input` excludes cache, and `output` includes reasoning. */
export interface Tokens {
  input: number;
  cacheWrite: number;
  cacheRead: number;
  output: number;
}

/** What an agent has told us over ACP about one session. Null is unknown, which is not zero. */
export interface SessionUsage {
  tokens: Tokens | null;
  cost: { amount: number; currency: string } | null;
}

/** How tokens and cost are known, in English, for the CLI and as that part of the English catalogue. */
export const basisText = {
  logs: 'from the agent’s logs',
  agent_reported: 'as the agent reported',
  mixed: 'partly from logs, partly as the agent reported',
  unknown: 'unknown',
} as const;

export const costBasisText = {
  client: 'the client’s own figure',
  estimate: 'estimated from the price table',
  mixed: 'partly the client’s figure, partly estimated',
  unpriced: 'unpriced',
} as const;

export interface Usage extends SessionUsage {
  basis: keyof typeof basisText;
  costBasis: keyof typeof costBasisText;
  /** Tokens that the cost leaves out. */
  unpricedTokens: number;
  /** Tokens that a client counted and no message shows, such as those of side calls. */
  unattributedTokens: number;
  /** Some of it may be history that a fork replayed. */
  isUncertain: boolean;
  /** Sessions that had a turn and gave no figures, so that these leave them out. */
  sessionsWithoutFigures: number;
}

/** US dollars for a million tokens. `longCacheWrite` is for a cache that lasts an hour. */
export interface Price extends Tokens {
  longCacheWrite?: number;
}

export interface UsageGroup extends Usage {
  /** A day, a model, an agent's name, or the id of a task, a person or a repository. It is empty for usage without one. */
  key: string;
  label: string;
}

export interface UsageReport extends Omit<Usage, 'tokens'> {
  totals: Tokens;
  byDay: UsageGroup[];
  byModel: UsageGroup[];
  byAgent: UsageGroup[];
  /** By who made the task. */
  byPerson: UsageGroup[];
  /** A task with several repositories counts once, under their ids joined by `+`. */
  byRepository: UsageGroup[];
  /** One page, the most tokens first. */
  byTask: UsageGroup[];
  tasks: number;
  /** The mean is over the `priced` ones: those whose whole cost is known. */
  verified: { tasks: number; priced: number; costPerTask: number | null; costBasis: Usage['costBasis'] };
  pricesDated: string;
}

export const tokenKinds = ['input', 'cacheWrite', 'cacheRead', 'output'] as const;

export const noTokens: Tokens = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };

export const totalTokens = ({ input, cacheWrite, cacheRead, output }: Tokens) =>
  input + cacheWrite + cacheRead + output;

export const addTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  cacheWrite: a.cacheWrite + b.cacheWrite,
  cacheRead: a.cacheRead + b.cacheRead,
  output: a.output + b.output,
});

/** What `a` exceeds `b` by, in each kind. */
export const excessTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: Math.max(0, a.input - b.input),
  cacheWrite: Math.max(0, a.cacheWrite - b.cacheWrite),
  cacheRead: Math.max(0, a.cacheRead - b.cacheRead),
  output: Math.max(0, a.output - b.output),
});

export const describeCost = ({ cost }: SessionUsage) =>
  cost ? `${cost.amount.toFixed(cost.amount > 0 && cost.amount < 0.01 ? 4 : 2)} ${cost.currency}` : 'unpriced';

export const describeDollars = (amount: number) => describeCost({ tokens: null, cost: { amount, currency: 'USD' } });

export function describeUsage(usage: Usage) {
  const { tokens, cost, basis, costBasis, unpricedTokens, isUncertain } = usage;
  if (basis === 'unknown') return 'Unknown: no agent gave figures.';
  return [
    tokens && `${counted(totalTokens(tokens), 'token')}, ${basisText[basis]}.`,
    cost ? `${describeCost(usage)}, ${costBasisText[costBasis]}.` : 'Unpriced.',
    cost && unpricedTokens > 0 && `That leaves out ${counted(unpricedTokens, 'token')} without a price.`,
    isUncertain && 'Some of it may be history that a fork replayed.',
  ]
    .filter(Boolean)
    .join(' ');
}
