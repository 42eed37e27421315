// The keys of the GIN index. They are integers, which are small and compare alike in every locale. A word's is a hash,
// so the index only names candidates, and their text decides. To change a key, add a migration that empties the index.
import { type SearchPhrase, SHORTEST_PREFIX } from '@/domain/search-match';
import { areJoined, partBoundariesOf, wordsOf } from '@/domain/search-words';

const LONGEST_PREFIX = 20;

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

function hash(text: string, seed = FNV_OFFSET) {
  let value = seed;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), FNV_PRIME);
  return value;
}

/** Each project has keys of its own, so that no search wades through another's matches. They are never negative. */
function keysOf(projectId: string, terms: Iterable<string>) {
  const seed = hash(projectId);
  return [...new Set(Array.from(terms, (term) => hash(term, seed) >>> 1))];
}

/** A key for each word, for how it and each of its parts begin, and for each pair of characters without spaces. */
export function textKeys(projectId: string, text: string) {
  const words = wordsOf(text);
  const terms = new Set<string>();
  for (const [index, word] of words.entries()) {
    const next = words[index + 1];
    if (next && areJoined(word, next)) terms.add(word.folded + next.folded);
  }
  for (const word of new Map(words.map((each) => [each.written, each])).values()) {
    terms.add(word.folded.slice(0, LONGEST_PREFIX));
    if (word.isCharacter) continue;
    const boundaries = partBoundariesOf(word).map(({ folded }) => folded);
    for (const from of boundaries) {
      const last = Math.min(from + LONGEST_PREFIX, word.folded.length);
      for (let to = from + 1; to <= last; to++)
        if (to - from >= SHORTEST_PREFIX || boundaries.includes(to)) terms.add(word.folded.slice(from, to));
    }
  }
  return keysOf(projectId, terms);
}

/** Keys that every text with these phrases has. */
export function queryKeys(projectId: string, phrases: SearchPhrase[]) {
  const terms = phrases.flatMap((phrase) =>
    phrase.flatMap((word, index) => {
      const next = phrase[index + 1];
      if (next && areJoined(word, next)) return word.folded + next.folded;
      return areJoined(phrase[index - 1], word) ? [] : word.folded.slice(0, LONGEST_PREFIX);
    }),
  );
  return keysOf(projectId, terms);
}

/** Time is cut into periods at four levels: of about 4 minutes, 70 minutes, 19 hours and 12 days. */
export const TOP_LEVEL = 3;
export const PERIODS_IN_PARENT = 16;
const SHORTEST_PERIOD_MS = 2 ** 18;

export const periodOf = (time: number, level: number) =>
  Math.floor(time / (SHORTEST_PERIOD_MS * PERIODS_IN_PARENT ** level));

/** Negative, and so never a word's. */
export const periodKey = (period: number, level: number) => -1 - (period * (TOP_LEVEL + 1) + level);

export const timeKeys = (time: number) =>
  Array.from({ length: TOP_LEVEL + 1 }, (_, level) => periodKey(periodOf(time, level), level));
