import { MessageSquare } from 'lucide-react';
import { type ReactNode, Suspense } from 'react';
import { useTranslations } from 'use-intl';
import type { DiffRow, DiffSide } from '@/domain/diff';
import { useDraftPart } from '@/store/drafts';
import { workIdOf } from '@/store/work-id';
import { startWriting } from '../comments/comment-draft';
import { endsAtRow, holdsRow, type LineRun, runOfRows, useLineThreads } from '../comments/line-threads';
import { smallOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';
import type { FileProps } from './changed-file';
import { fileKey } from './file-threads';

const LineCards = smallOnDemand(() => withScreenMessages(import('../comments/line-cards')));

/** All that the diff of one file knows about comments. */
export interface LineComments {
  /** What stands under one displayed row, or under the two rows of a side-by-side pair. */
  beneath(rows: DiffRow[]): ReactNode;
  /**
   * A person picked one line or a range, given from top to bottom. `side` is that of its last row. Side by side, a range
   * keeps to one side. Extending a range calls this again, with all its rows.
   */
  onPick?(rows: DiffRow[], side: DiffSide): void;
  /** Rows to tint. A second tap on a phone extends a range only while the first row is still marked. */
  isMarked?(row: DiffRow): boolean;
  /** What stands above the diff, such as threads whose row is not among those shown. A binary file shows none. */
  above?(shownRows: DiffRow[]): ReactNode;
  /** For the file's heading, which also shows while the file is collapsed. */
  count?: ReactNode;
  /** Opens the file, unless the person has closed it or marked it as viewed. */
  opensFile?: boolean;
}

const notWriting: { run?: LineRun } = {};

/** Called once for each listed file, whether it is open or not. */
export function useLineComments({ scope: { taskId }, repository, file: { path } }: FileProps): LineComments {
  const key = fileKey(repository.id, path);
  const threads = useLineThreads((byFile) => byFile[key]) ?? [];
  const open = threads.filter(({ thread }) => thread.resolvedBy === null);
  const draft = `comment ${workIdOf(taskId)} ${key}`;
  const run = useDraftPart(draft, notWriting, (fields) => fields.run);

  function cards(isHere: (lines: LineRun) => boolean, quotes: boolean) {
    const here = threads.filter(isHere);
    const writing = run && isHere(run) ? { draft, repositoryId: repository.id, path, run } : undefined;
    if (here.length === 0 && !writing) return null;
    return (
      <Suspense>
        <LineCards taskId={taskId} threads={here} writing={writing} quotes={quotes} />
      </Suspense>
    );
  }

  return {
    beneath: (rows) => cards((lines) => rows.some((row) => endsAtRow(lines, row)), false),
    above: (rows) => cards((lines) => !rows.some((row) => endsAtRow(lines, row)), true),
    onPick: (rows) => startWriting(draft, { run: runOfRows(rows) }),
    isMarked: (row) => run !== undefined && holdsRow(run, row),
    count: open.length > 0 && <OpenThreads count={open.length} />,
    opensFile: open.length > 0 || run !== undefined,
  };
}

function OpenThreads({ count }: { count: number }) {
  const t = useTranslations('review');
  return (
    <span role="img" aria-label={t('open', { count })} className="flex items-center gap-1 text-accent tabular-nums">
      <MessageSquare className="size-3.5" />
      {count}
    </span>
  );
}
