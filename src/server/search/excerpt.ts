import type { ExcerptPart } from '@/domain/search';
import type { TextRange } from '@/domain/search-match';

/** Little, so that a phone shows the match in its first two lines, in Chinese too. */
const CHARACTERS_BEFORE = 30;
const CHARACTERS_AFTER = 160;

const splitsPair = (text: string, index: number) => /[\uDC00-\uDFFF]/.test(text.charAt(index));

/** The text around the first match, on one line, with every match in it marked. */
export function excerptOf(text: string, matches: TextRange[]): ExcerptPart[] {
  const sorted = matches.toSorted((a, b) => a.start - b.start);
  const [first = { start: 0, end: 0 }] = sorted;
  let start = Math.max(0, first.start - CHARACTERS_BEFORE);
  // Begin with a whole word, if there is one.
  if (start > 0) start += text.slice(start, first.start).search(/\s/) + 1;
  if (splitsPair(text, start)) start++;
  let end = Math.min(text.length, first.end + CHARACTERS_AFTER);
  if (splitsPair(text, end)) end++;

  const parts: ExcerptPart[] = [];
  let taken = start;
  function takeUpTo(index: number, isMatch: boolean) {
    const to = Math.min(index, end);
    if (to <= taken) return;
    const ellipsisBefore = taken === start && start > 0 ? '…' : '';
    const ellipsisAfter = to === end && end < text.length ? '…' : '';
    parts.push({ text: ellipsisBefore + text.slice(taken, to).replace(/\s+/g, ' ') + ellipsisAfter, isMatch });
    taken = to;
  }
  for (const match of sorted) {
    takeUpTo(match.start, false);
    takeUpTo(match.end, true);
  }
  takeUpTo(end, false);
  return parts;
}
