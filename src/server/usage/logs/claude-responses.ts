import type { Tokens } from '@/domain/usage';
import { type Response, UNKNOWN_MODEL } from './reader';

export const MISSING = -1;

/** A response as its lines show it so far. A count that none of them has is `MISSING`, and an unknown time is 0. */
export interface Seen extends Response {
  isSidechain: boolean;
}

type Figures = Pick<Seen, 'model' | 'tokens' | 'longCacheWrite' | 'cost' | 'isSidechain'>;

const known = (count: number, otherwise: number) => (count === MISSING ? otherwise : count);
const growth = (from: number, to: number) => (from === MISSING || to === MISSING ? 0 : to - from);

/** Keeps the highest figures, and the main chain's over a sidechain's. A line that lacks one does not undo it. */
export function absorb(earlier: Seen, later: Figures) {
  const isBetter =
    earlier.isSidechain === later.isSidechain ? growthOf(earlier.tokens, later.tokens) > 0 : !later.isSidechain;
  const best = isBetter ? later : earlier;
  const other = isBetter ? earlier : later;
  earlier.tokens = {
    input: known(best.tokens.input, other.tokens.input),
    cacheWrite: known(best.tokens.cacheWrite, other.tokens.cacheWrite),
    cacheRead: known(best.tokens.cacheRead, other.tokens.cacheRead),
    output: known(best.tokens.output, other.tokens.output),
  };
  earlier.longCacheWrite = known(best.longCacheWrite, other.longCacheWrite);
  earlier.cost = best.cost;
  earlier.isSidechain = best.isSidechain;
  if (earlier.model === UNKNOWN_MODEL) earlier.model = later.model;
}

const growthOf = (from: Tokens, to: Tokens) =>
  growth(from.input, to.input) +
  growth(from.cacheWrite, to.cacheWrite) +
  growth(from.cacheRead, to.cacheRead) +
  growth(from.output, to.output);

/** Once all its lines are read, what none of them has counts nothing. */
export function complete(seen: Seen) {
  const { tokens } = seen;
  tokens.input = known(tokens.input, 0);
  tokens.cacheWrite = known(tokens.cacheWrite, 0);
  tokens.cacheRead = known(tokens.cacheRead, 0);
  tokens.output = known(tokens.output, 0);
  seen.longCacheWrite = Math.min(known(seen.longCacheWrite, 0), tokens.cacheWrite);
}

/** Responses as rows of numbers. A first import saves hundreds of thousands, which is slow for objects. */
export interface Packed {
  models: string[];
  numbers: Float64Array;
}

const COLUMNS = 12;

export function pack(responses: Seen[]): Packed {
  const models = [...new Set(responses.map(({ model }) => model))];
  const numbers = new Float64Array(responses.length * COLUMNS);
  let next = 0;
  for (const seen of responses) {
    numbers[next++] = seen.at;
    numbers[next++] = seen.mark;
    numbers[next++] = seen.sharedMark;
    numbers[next++] = seen.originalMark ?? 0;
    numbers[next++] = models.indexOf(seen.model);
    numbers[next++] = seen.tokens.input;
    numbers[next++] = seen.tokens.cacheWrite;
    numbers[next++] = seen.tokens.cacheRead;
    numbers[next++] = seen.tokens.output;
    numbers[next++] = seen.longCacheWrite;
    numbers[next++] = seen.cost ?? 0;
    numbers[next++] = Number(seen.isSidechain);
  }
  return { models, numbers };
}

export function unpack({ models, numbers }: Packed): Seen[] {
  let next = 0;
  const take = () => numbers[next++] ?? 0;
  return Array.from({ length: numbers.length / COLUMNS }, () => ({
    at: take(),
    mark: take(),
    sharedMark: take(),
    originalMark: take() || undefined,
    model: models[take()] ?? UNKNOWN_MODEL,
    tokens: { input: take(), cacheWrite: take(), cacheRead: take(), output: take() },
    longCacheWrite: take(),
    cost: take() || null,
    isSidechain: take() === 1,
  }));
}
