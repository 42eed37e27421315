import { areJoined, endOf, partBoundariesOf, type Word, wordsOf } from './search-words';

/** From this length on, a query's word also finds the words that begin with it. */
export const SHORTEST_PREFIX = 3;

/** More would not help a reader, and marking them takes time. */
const MOST_PLACES = 100;

/** Words that must follow each other: those of `src/a/b.ts`, of 数据库, or of "a quotation". */
export type SearchPhrase = Word[];

export interface TextRange {
  start: number;
  end: number;
}

const PHRASE = /["“”][^"“”]*["“”]|[^\s"“”，、；]+/g;

/** A query has no operators. All its phrases must be in one message. */
export const phrasesOf = (query: string): SearchPhrase[] =>
  Array.from(query.matchAll(PHRASE), ([phrase]) => wordsOf(phrase)).filter((words) => words.length > 0);

/** Where a phrase's word stands in a text's word. Only its first may begin, and only its last may end, inside of one. */
function findInWord(word: Word, wanted: Word, { isFirst, isLast }: { isFirst: boolean; isLast: boolean }) {
  if (word.folded === wanted.folded) return { start: word.start, end: endOf(word) };
  if (word.isCharacter || wanted.isCharacter || !word.folded.includes(wanted.folded)) return null;
  const boundaries = partBoundariesOf(word);
  for (const from of boundaries.slice(0, isFirst ? -1 : 1)) {
    if (!word.folded.startsWith(wanted.folded, from.folded)) continue;
    const foldedEnd = from.folded + wanted.folded.length;
    const to = boundaries.find(({ folded }) => folded >= foldedEnd) ?? from;
    const mayStopShort = wanted.folded.length >= SHORTEST_PREFIX || to.folded === foldedEnd;
    if (foldedEnd < word.folded.length && !(isLast && mayStopShort)) continue;
    // If folding changed the word's length, its letters cannot be counted off, and the whole part is taken.
    const end = word.folded.length === word.written.length ? foldedEnd : to.written;
    return { start: word.start + from.written, end: word.start + end };
  }
  return null;
}

function findPhraseAt(words: Word[], first: number, phrase: SearchPhrase): TextRange | null {
  const range = { start: 0, end: 0 };
  for (const [index, wanted] of phrase.entries()) {
    const word = words[first + index];
    const found = word && findInWord(word, wanted, { isFirst: index === 0, isLast: index === phrase.length - 1 });
    if (!found) return null;
    if (areJoined(phrase[index - 1], wanted) && !areJoined(words[first + index - 1], word)) return null;
    if (index === 0) range.start = found.start;
    range.end = found.end;
  }
  return range;
}

function findPhrase(words: Word[], phrase: SearchPhrase) {
  const opening = phrase[0]?.folded ?? '';
  const places: TextRange[] = [];
  for (let index = 0; index < words.length && places.length < MOST_PLACES; index++) {
    const place = words[index]?.folded.includes(opening) && findPhraseAt(words, index, phrase);
    if (place) places.push(place);
  }
  return places;
}

/** For each phrase, the first places where the text has it. */
export function findPhrases(text: string, phrases: SearchPhrase[]): TextRange[][] {
  const words = wordsOf(text);
  return phrases.map((phrase) => findPhrase(words, phrase));
}
