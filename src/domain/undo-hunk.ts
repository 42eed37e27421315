import type { Hunk } from './diff';

/** The hunk's lines on one side, each with the ending that it has there. */
function sideOf({ lines }: Hunk, otherSign: '+' | '-') {
  return lines.flatMap((line, index) => {
    if (line.startsWith(otherSign) || line.startsWith('\\')) return [];
    const lacksNewline = lines[index + 1]?.startsWith('\\');
    return [line.slice(1) + (lacksNewline ? '' : '\n')];
  });
}

const withCrlf = (line: string) => line.replace(/\r?\n$/, '\r\n');

/** The content with one hunk taken back, or null if the hunk does not describe it. */
export function undoHunk(content: string, hunk: Hunk) {
  const lines = content.split(/(?<=\n)/).filter(Boolean);
  const start = Math.max(0, hunk.newStart - 1);
  const before = sideOf(hunk, '+');
  const after = sideOf(hunk, '-');
  const isThere = (expected: string[]) => expected.every((line, index) => line === lines[start + index]);
  const replaced = (restored: string[]) =>
    [...lines.slice(0, start), ...restored, ...lines.slice(start + after.length)].join('');

  if (isThere(after)) return replaced(before);
  // Where git converts line endings, its diff has LF although the file has CRLF.
  return isThere(after.map(withCrlf)) ? replaced(before.map(withCrlf)) : null;
}
