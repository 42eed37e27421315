// Which rows of a diff are shown, once a person has revealed some of the unchanged lines between its hunks.
import { type DiffRow, type FileDiff, type Hunk, numberLines } from './diff';

/** How many lines of a gap are shown at its top, and at its bottom. */
export interface Revealed {
  top: number;
  bottom: number;
}

/** A hunk with the gap above it. The last section has only the gap that runs to the end of the file. */
export interface DiffSection {
  /** The revealed top of the gap, which continues the section before. */
  leading: DiffRow[];
  /** Null if the file's length is not known. */
  hidden: number | null;
  /** The revealed bottom of the gap, and then the hunk. */
  rows: DiffRow[];
  hunk: Hunk | null;
}

/** git shows so many unchanged lines after a change, unless the file ends first. */
const CONTEXT_LINES = 3;

/** The lines of the diff's new side, or null if `text` is not that: a filter converts it, or it has changed since. */
export function linesOfNewSide({ hunks }: FileDiff, text: string) {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  const agrees = ({ newLine, text: shown }: DiffRow) => newLine === null || lines[newLine - 1]?.trim() === shown.trim();
  return hunks.flatMap(numberLines).every(agrees) ? lines : null;
}

export function layOutDiff(diff: FileDiff, lines: string[] | null, revealedIn: (gap: number) => Revealed | undefined) {
  const sections: DiffSection[] = [];
  let nextOld = 1;
  let nextNew = 1;

  function addSection(length: number, hunk: Hunk | null) {
    const revealed = lines ? revealedIn(sections.length) : undefined;
    const top = Math.min(revealed?.top ?? 0, length);
    const bottom = Math.min(revealed?.bottom ?? 0, length - top);
    const unchanged = (skipped: number, count: number) =>
      Array.from({ length: count }, (_, index): DiffRow => {
        const newLine = nextNew + skipped + index;
        return { kind: 'context', text: lines?.[newLine - 1] ?? '', oldLine: nextOld + skipped + index, newLine };
      });
    const rows = [...unchanged(length - bottom, bottom), ...(hunk ? numberLines(hunk) : [])];
    sections.push({ leading: unchanged(0, top), hidden: length - top - bottom, rows, hunk });
    for (const { oldLine, newLine } of rows) {
      if (oldLine !== null) nextOld = oldLine + 1;
      if (newLine !== null) nextNew = newLine + 1;
    }
  }

  for (const hunk of diff.hunks) addSection(Math.max(0, hunk.newStart - nextNew), hunk);
  if (diff.omittedLines > 0) return sections;
  if (lines) addSection(Math.max(0, lines.length + 1 - nextNew), null);
  else if (mayContinue(sections.at(-1)?.rows ?? [])) sections.push({ leading: [], hidden: null, rows: [], hunk: null });
  return sections;
}

const mayContinue = (rows: DiffRow[]) =>
  rows.length > CONTEXT_LINES && rows.slice(-CONTEXT_LINES).every(({ kind }) => kind === 'context');

export const rowsOf = (sections: DiffSection[]) => sections.flatMap(({ leading, rows }) => [...leading, ...rows]);

/** The shown rows, cut wherever lines are hidden. */
export function unbrokenRuns(sections: DiffSection[]) {
  const runs: DiffRow[][] = [];
  let run: DiffRow[] = [];
  for (const { leading, hidden, rows } of sections) {
    run = run.concat(leading);
    if (hidden !== 0) runs.push(run.splice(0));
    run = run.concat(rows);
  }
  return [...runs, run];
}
