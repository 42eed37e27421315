export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each begins with a space, `+`, `-`, or `\` for a remark. */
  lines: string[];
}

export interface FileDiff {
  path: string;
  hunks: Hunk[];
  /** Lines past the cap that were left out. */
  omittedLines: number;
}

export function capDiff(path: string, hunks: Hunk[], mostLines: number): FileDiff {
  const kept: Hunk[] = [];
  let room = mostLines;
  for (const { oldStart, newStart, lines } of hunks) {
    if (room > 0) kept.push({ oldStart, newStart, lines: lines.slice(0, room) });
    room -= lines.length;
  }
  return { path, hunks: kept, omittedLines: Math.max(0, -room) };
}

export interface DiffRow {
  kind: 'context' | 'added' | 'removed';
  text: string;
  oldLine: number | null;
  newLine: number | null;
  /** The file's last line, if it has no line ending. */
  lacksNewline?: true;
}

export const rowKey = ({ oldLine, newLine }: DiffRow) => `${oldLine} ${newLine}`;

export type DiffSide = 'old' | 'new';

export function numberLines({ oldStart, newStart, lines }: Hunk): DiffRow[] {
  let oldLine = oldStart;
  let newLine = newStart;
  return lines.flatMap((line, index): DiffRow | [] => {
    if (line.startsWith('\\')) return [];
    const row = { text: line.slice(1), ...(lines[index + 1]?.startsWith('\\') && { lacksNewline: true as const }) };
    if (line.startsWith('+')) return { ...row, kind: 'added', oldLine: null, newLine: newLine++ };
    if (line.startsWith('-')) return { ...row, kind: 'removed', oldLine: oldLine++, newLine: null };
    return { ...row, kind: 'context', oldLine: oldLine++, newLine: newLine++ };
  });
}

export interface ChangedFile {
  path: string;
  previousPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Null where lines were not counted: binary and very large files. */
  lines: { added: number; removed: number } | null;
  /** Set if git's mode changed, as from `100644` to `100755`. */
  modes?: { before: string; after: string };
}

/** The version of a path at which nothing lies. */
export const NO_FILE = 'none';

/** A changed file as the Changes panel lists it. */
export interface ListedFile extends ChangedFile {
  isGenerated: boolean;
  /** Changes whenever the file in the workspace does. Null in a turn's changes, which are past. */
  version: string | null;
}

/** Stands in for a repository's id, to address the files that lie beside a task's checkouts. */
export const LOOSE_FILES = 'loose-files';

export interface TextChange {
  kind: 'text';
  diff: FileDiff;
  /** The whole of the new side, if it was asked for and is small enough. */
  text?: string;
  /** Of the file in the workspace, just before it was compared. */
  version?: string;
}

export type FileChange = TextChange | { kind: 'binary' } | { kind: 'too_large' };

/** Rows for a side-by-side view: each run of removed lines stands beside the added ones that follow it. */
export function pairRows(rows: DiffRow[]) {
  const pairs: { left?: DiffRow; right?: DiffRow }[] = [];
  let unmatched = 0;
  for (const row of rows) {
    const open = pairs[pairs.length - unmatched];
    if (row.kind === 'added' && open) {
      open.right = row;
      unmatched--;
      continue;
    }
    pairs.push({ left: row.kind === 'added' ? undefined : row, right: row.kind === 'removed' ? undefined : row });
    unmatched = row.kind === 'removed' ? unmatched + 1 : 0;
  }
  return pairs;
}
