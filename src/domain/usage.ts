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

export interface Usage extends SessionUsage {
  /** How the figures are known. */
  basis: 'agent_reported' | 'unknown';
  /** Sessions that had a turn and gave no figures, so that these leave them out. */
  sessionsWithoutFigures: number;
}

export const totalTokens = ({ input, cacheWrite, cacheRead, output }: Tokens) =>
  input + cacheWrite + cacheRead + output;

export const addTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  cacheWrite: a.cacheWrite + b.cacheWrite,
  cacheRead: a.cacheRead + b.cacheRead,
  output: a.output + b.output,
});
