import { create } from 'zustand';
import type { LinesSubject, ThreadOn } from '@/domain/comment';
import type { DiffRow, DiffSide } from '@/domain/diff';
import { limits } from '@/domain/limits';
import { isSameLine, quoteLine } from '@/domain/line-anchor';

/** Some lines of one side of a file. */
export type LineRun = Pick<LinesSubject, 'side' | 'start' | 'lines'>;

/** A thread, with where its lines stand now. An outdated one has the place that they had. */
export interface LineThread extends LineRun {
  thread: ThreadOn<'lines'>;
  path: string;
  isOutdated: boolean;
}

/** By `fileKey`. The bar beneath the changes fills it, so that a task without comments loads none of their code. */
export const useLineThreads = create<Partial<Record<string, LineThread[]>>>(() => ({}));

function numberOn(side: DiffSide, row: DiffRow) {
  if (side === 'new') return row.newLine;
  return row.kind === 'removed' ? row.oldLine : null;
}

/** The text must agree too: the diff of one turn numbers its lines otherwise, and a file can change at any moment. */
export function holdsRow({ side, start, lines }: LineRun, row: DiffRow) {
  const quoted = lines[(numberOn(side, row) ?? 0) - start];
  return quoted !== undefined && isSameLine(quoted, row.text);
}

export const endsAtRow = (run: LineRun, row: DiffRow) =>
  numberOn(run.side, row) === run.start + run.lines.length - 1 && holdsRow(run, row);

/** What picked rows comment on: the unbroken run that ends at the last of them, on that row's side. */
export function runOfRows(rows: DiffRow[]): LineRun {
  const side = rows.at(-1)?.kind === 'removed' ? 'old' : 'new';
  const numbered = rows.flatMap((row) => {
    const line = numberOn(side, row);
    return line === null ? [] : { line, text: row.text };
  });
  const afterGap = numbered.findLastIndex(({ line }, index) => line - 1 !== numbered[index - 1]?.line);
  const run = numbered.slice(afterGap).slice(-limits.commentedLines);
  return { side, start: run[0]?.line ?? 1, lines: run.map(({ text }) => quoteLine(text)) };
}
