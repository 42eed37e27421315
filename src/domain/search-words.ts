// How search cuts text into words. It is done here, and not by PostgreSQL, whose parser and letter case go by its locale.

/** Scripts in which spaces do not mark words. Korean has spaces, but joins its particles to the word before them. */
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => String.raw`\p{Script=${script}}`)
  .join('');
const WORD = new RegExp(
  String.raw`([${UNSPACED}ーｰ][\p{M}ﾞﾟ]*)|(?:(?![${UNSPACED}ーｰ])[\p{L}\p{N}]\p{M}*){1,1000}`,
  'gu',
);
/** Between `parse` and `Config`, `HTTP` and `Server`, `utf` and `8`. */
const PART_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;
const ACCENTS = /[\u0300-\u036f\ufe00-\ufe0f]/g;
const PLAIN = /^\w*$/;

/** A hash or a piece of base64 falls into many tiny parts, by which nobody searches. */
const MOST_TINY_PARTS = 8;
const TINY_PART_LETTERS = 3;

/** A run of letters and digits, or one character of a script without spaces. */
export interface Word {
  written: string;
  /** Where it stands in its text. */
  start: number;
  /** Without letter case, accents or width. */
  folded: string;
  isCharacter: boolean;
}

function fold(text: string) {
  if (PLAIN.test(text)) return text.toLowerCase();
  // By way of the upper case, ß meets ss. Only sigma has a lower case that depends on its place in the word.
  return text.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase().replace(ACCENTS, '').replaceAll('ς', 'σ');
}

export const wordsOf = (text: string): Word[] =>
  Array.from(text.matchAll(WORD), ({ 0: written, 1: character, index }) => ({
    written,
    start: index,
    folded: fold(written),
    isCharacter: character !== undefined,
  }));

export const endOf = ({ start, written }: Word) => start + written.length;

/** Two characters of a script without spaces, with nothing between them. */
export const areJoined = (first: Word | undefined, second: Word | undefined) =>
  first !== undefined &&
  second !== undefined &&
  first.isCharacter &&
  second.isCharacter &&
  endOf(first) === second.start;

/** Where each part of an identifier begins, and where the last one ends: in the written word, and in the folded one. */
export function partBoundariesOf(word: Word) {
  const parts = word.written.split(PART_BOUNDARY);
  const isNoise = parts.length > MOST_TINY_PARTS && word.written.length < parts.length * TINY_PART_LETTERS;
  let boundary = { written: 0, folded: 0 };
  const boundaries = [boundary];
  for (const part of isNoise ? [word.written] : parts) {
    boundary = { written: boundary.written + part.length, folded: boundary.folded + fold(part).length };
    boundaries.push(boundary);
  }
  return boundaries;
}
