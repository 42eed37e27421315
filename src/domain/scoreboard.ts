import type { UsageReport } from './usage';

/** How often something happened: `count` times `of` those that could have. */
export interface Rate {
  count: number;
  of: number;
}

export interface Score {
  /** Of the tasks whose first "done" got a result, those that it verified. */
  firstTry: Rate;
  /** Of the times that an agent said "done" and got a result, those that the checks contradicted. */
  contradicted: Rate;
  verified: UsageReport['verified'];
}

export interface AgentScore extends Score {
  agentId: string;
  agent: string;
  /** Null if neither the chat, its log nor the agent's profile names one. */
  model: string | null;
}

/** `key` and `label` are as in `UsageReport.byRepository`. */
interface RepositoryScore extends Score {
  key: string;
  label: string;
  byAgent: AgentScore[];
}

export interface Scoreboard {
  total: Score;
  /** The surest to be verified at the first try comes first. */
  byAgent: AgentScore[];
  /** The one with the most results comes first. */
  byRepository: RepositoryScore[];
}

/** With fewer cases than this, a rate is shown only as its counts. */
export const FEWEST_FOR_SHARE = 5;

const Z_FOR_95_PERCENT = 1.96;

/** Wilson's 95% interval. Unlike the usual one, it stays wide for a few cases that all went the same way. */
export function likelyRange({ count, of }: Rate) {
  if (of === 0) return { low: 0, high: 1 };
  const zSquared = Z_FOR_95_PERCENT ** 2;
  const centre = (count + zSquared / 2) / (of + zSquared);
  const reach = (Z_FOR_95_PERCENT * Math.sqrt((count * (of - count)) / of + zSquared / 4)) / (of + zSquared);
  return { low: count === 0 ? 0 : centre - reach, high: count === of ? 1 : centre + reach };
}

/** A rate as a fraction with its likely range, or null if it rests on too few cases. */
export const shareOf = (rate: Rate) =>
  rate.of < FEWEST_FOR_SHARE ? null : { share: rate.count / rate.of, ...likelyRange(rate) };
