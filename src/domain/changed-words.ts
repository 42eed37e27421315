import { diffArrays } from 'diff';

/** Offsets into a line: the first character, and the one after the last. */
export type Span = [number, number];

const LONGEST_COMPARED_LINE = 1000;
const MOST_EDITS = 100;
/** With less in common the two are different lines, and marks would only be noise. */
const LEAST_SHARED = 0.4;

/** A script without spaces is compared character by character. */
const wordsOf = (line: string) => line.match(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_]+|[ \t]+|./gsu) ?? [];

function addSpan(spans: Span[], line: string, start: number, end: number) {
  const last = spans.at(-1);
  if (last && line.slice(last[1], start).trim() === '') last[1] = end;
  else spans.push([start, end]);
}

/** The parts in which a line and its replacement differ. Null if they are too unlike or too long for that to help. */
export function changedWords(before: string, after: string) {
  if (Math.max(before.length, after.length) > LONGEST_COMPARED_LINE) return null;
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_EDITS });
  if (!parts) return null;
  const spans = { before: [] as Span[], after: [] as Span[] };
  let inBefore = 0;
  let inAfter = 0;
  let shared = '';
  for (const { added, removed, value } of parts) {
    const text = value.join('');
    if (removed) addSpan(spans.before, before, inBefore, inBefore + text.length);
    else if (added) addSpan(spans.after, after, inAfter, inAfter + text.length);
    else shared += text;
    if (!added) inBefore += text.length;
    if (!removed) inAfter += text.length;
  }
  const weight = (text: string) => text.replace(/\s/g, '').length;
  return weight(shared) >= LEAST_SHARED * Math.min(weight(before), weight(after)) ? spans : null;
}
