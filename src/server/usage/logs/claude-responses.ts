import type { Tokens } from '@/domain/usage';
import { type Response, UNKNOWN_MODEL } from './reader';

export const MISSING = -1;

/** A response as its lines show it so far. A count that none of them has is `MISSING`, and an unknown time is 0. */
export interface PartialResponse extends Response {
  isSidechain: boolean;
}

type Figures = Pick<PartialResponse, 'model' | 'tokens' | 'longCacheWrite' | 'cost' | 'isSidechain'>;

const countOr = (count: number, otherwise: number) => (count === MISSING ? otherwise : count);
const growth = (from: number, to: number) => (from === MISSING || to === MISSING ? 0 : to - from);

/** Keeps the highest figures, and the main chain's over a sidechain's. A line that lacks one does not undo it. */
export function mergeFigures(earlier: PartialResponse, later: Figures) {
  const isBetter =
    earlier.isSidechain === later.isSidechain ? growthOf(earlier.tokens, later.tokens) > 0 : !later.isSidechain;
  const best = isBetter ? later : earlier;
  const other = isBetter ? earlier : later;
  earlier.tokens = {
    input: countOr(best.tokens.input, other.tokens.input),
    cacheWrite: countOr(best.tokens.cacheWrite, other.tokens.cacheWrite),
    cacheRead: countOr(best.tokens.cacheRead, other.tokens.cacheRead),
    output: countOr(best.tokens.output, other.tokens.output),
  };
  earlier.longCacheWrite = countOr(best.longCacheWrite, other.longCacheWrite);
  earlier.cost = best.cost;
  earlier.isSidechain = best.isSidechain;
  if (earlier.model === UNKNOWN_MODEL) earlier.model = later.model;
}

const growthOf = (from: Tokens, to: Tokens) =>
  growth(from.input, to.input) +
  growth(from.cacheWrite, to.cacheWrite) +
  growth(from.cacheRead, to.cacheRead) +
  growth(from.output, to.output);

/** Call it once all of a response's lines are read: a count that none of them gave becomes 0. */
export function zeroMissingCounts(response: PartialResponse) {
  const { tokens } = response;
  tokens.input = countOr(tokens.input, 0);
  tokens.cacheWrite = countOr(tokens.cacheWrite, 0);
  tokens.cacheRead = countOr(tokens.cacheRead, 0);
  tokens.output = countOr(tokens.output, 0);
  response.longCacheWrite = Math.min(countOr(response.longCacheWrite, 0), tokens.cacheWrite);
}

/** Responses as rows of numbers. A first import saves hundreds of thousands, which is slow for objects. */
export interface Packed {
  models: string[];
  numbers: Float64Array;
}

const COLUMNS = 12;

export function pack(responses: PartialResponse[]): Packed {
  const models = [...new Set(responses.map(({ model }) => model))];
  const numbers = new Float64Array(responses.length * COLUMNS);
  let next = 0;
  for (const response of responses) {
    numbers[next++] = response.at;
    numbers[next++] = response.mark;
    numbers[next++] = response.sharedMark;
    numbers[next++] = response.originalMark ?? 0;
    numbers[next++] = models.indexOf(response.model);
    numbers[next++] = response.tokens.input;
    numbers[next++] = response.tokens.cacheWrite;
    numbers[next++] = response.tokens.cacheRead;
    numbers[next++] = response.tokens.output;
    numbers[next++] = response.longCacheWrite;
    numbers[next++] = response.cost ?? 0;
    numbers[next++] = Number(response.isSidechain);
  }
  return { models, numbers };
}

export function unpack({ models, numbers }: Packed): PartialResponse[] {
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
