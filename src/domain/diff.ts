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
}

export type DiffSide = 'old' | 'new';

export function numberLines({ oldStart, newStart, lines }: Hunk): DiffRow[] {
  let oldLine = oldStart;
  let newLine = newStart;
  return lines
    .filter((line) => !line.startsWith('\\'))
    .map((line) => {
      const text = line.slice(1);
      if (line.startsWith('+')) return { kind: 'added', text, oldLine: null, newLine: newLine++ };
      if (line.startsWith('-')) return { kind: 'removed', text, oldLine: oldLine++, newLine: null };
      return { kind: 'context', text, oldLine: oldLine++, newLine: newLine++ };
    });
}

export interface ChangedFile {
  path: string;
  previousPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Null where lines were not counted: binary and very large files. */
  lines: { added: number; removed: number } | null;
}

/** Stands in for a repository's id, to address the files that lie beside a task's checkouts. */
export const LOOSE_FILES = 'loose-files';

export type FileChange = { kind: 'text'; diff: FileDiff } | { kind: 'binary' } | { kind: 'too_large' };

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
