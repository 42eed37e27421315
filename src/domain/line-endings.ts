// An editor works on plain lines. These functions take a file's byte order mark and line endings off, and put them back.
import { diffArrays } from 'diff';

const BOM = '\uFEFF';
/** Past this many changed lines, a file with mixed endings gets its commonest one throughout the changed part. */
const MOST_TRACED_EDITS = 2000;

const withoutBom = (text: string) => (text.startsWith(BOM) ? text.slice(1) : text);

/** The last line is what follows the last ending, so it may be empty. */
function splitLines(text: string) {
  const pieces = text.split('\n');
  const lines: string[] = [];
  const endings: string[] = [];
  for (const piece of pieces.slice(0, -1)) {
    let end = piece.length;
    while (piece[end - 1] === '\r') end--;
    lines.push(piece.slice(0, end));
    endings.push(`${piece.slice(end)}\n`);
  }
  return { lines: [...lines, pieces.at(-1) ?? ''], endings };
}

export const plainText = (content: string) => splitLines(withoutBom(content)).lines.join('\n');

/** For each line of `edited`, the index of the same line in `original`, if it was kept. */
function traceLines(original: string[], edited: string[]) {
  const parts = diffArrays(original, edited, { maxEditLength: MOST_TRACED_EDITS });
  if (!parts) return edited.map((line, index) => (line === original[index] ? index : undefined));
  const origins: (number | undefined)[] = [];
  let next = 0;
  for (const { added, removed, count } of parts) {
    if (!removed) for (let line = 0; line < count; line++) origins.push(added ? undefined : next + line);
    if (!added) next += count;
  }
  return origins;
}

/** Gives `edited` the byte order mark and line endings of `original`. A new line gets the commonest ending. */
export function withEndingsOf(original: string, edited: string) {
  const { lines: originalLines, endings } = splitLines(withoutBom(original));
  const { lines } = splitLines(edited);
  const usual = endings.filter((ending) => ending !== '\n').length * 2 > endings.length ? '\r\n' : '\n';
  const origins = endings.every((ending) => ending === usual) ? [] : traceLines(originalLines, lines);
  const endingOf = (index: number) => (index === lines.length - 1 ? '' : (endings[origins[index] ?? -1] ?? usual));
  return (original.startsWith(BOM) ? BOM : '') + lines.map((line, index) => line + endingOf(index)).join('');
}
