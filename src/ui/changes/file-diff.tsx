import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { TextChange } from '@/domain/diff';
import { layOutDiff, linesOfNewSide, type Revealed, rowsOf } from '@/domain/diff-layout';
import { limits, megabytes } from '@/domain/limits';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import type { FileProps } from './changed-file';
import { DiffTable } from './diff-table';
import { fileChangeQuery } from './file-change-query';
import { GapBar } from './gap-bar';
import type { RevertTarget } from './revert-dialog';
import type { LineComments } from './use-line-comments';

const EVERYTHING = { top: Number.POSITIVE_INFINITY, bottom: 0 };

interface FileDiffProps extends FileProps {
  comments: LineComments;
  /** Shown until the diff has arrived. */
  placeholder: ReactNode;
  onRevert?(target: RevertTarget): void;
}

export function FileDiff(props: FileDiffProps) {
  const t = useTranslations('diff');
  const { scope, file, comments, placeholder } = props;
  const [whole, setWhole] = useState(false);
  const query = useQuery({ ...fileChangeQuery(props, whole), placeholderData: keepPreviousData });
  const change = query.data;
  if (!change) return query.error && scope.isReady ? <QueryFallback query={query} /> : placeholder;

  const remark = (text: string) => (
    <>
      {comments.above?.([])}
      <p className="px-3 py-2.5 text-muted text-xs">{text}</p>
    </>
  );
  if (change.kind === 'binary') return remark(t('binary'));
  if (change.kind === 'too_large') return remark(t('tooLarge', { limit: megabytes(limits.diffBytes) }));
  const { hunks, omittedLines } = change.diff;
  const hasLines = file.lines !== null && file.lines.added + file.lines.removed > 0;
  if (hunks.length === 0) return remark(t(scope.hidesWhitespace && hasLines ? 'onlyWhitespace' : 'noLines'));
  return (
    <>
      <TextDiff
        {...props}
        change={change}
        loadWhole={whole && !query.isPlaceholderData ? undefined : () => setWhole(true)}
      />
      {omittedLines > 0 && (
        <Button variant="ghost" busy={query.isPlaceholderData} onClick={() => setWhole(true)}>
          {t('moreLines', { count: omittedLines })}
        </Button>
      )}
    </>
  );
}

/** A large file's text comes only with `loadWhole`. */
function TextDiff({
  scope,
  file,
  comments,
  change,
  loadWhole,
  onRevert,
}: FileDiffProps & { change: TextChange; loadWhole?(): void }) {
  const { diff, text, version } = change;
  const [revealed, setRevealed] = useState<Record<number, Revealed | undefined>>({});
  const lines = useMemo(() => (text === undefined ? null : linesOfNewSide(diff, text)), [diff, text]);
  const sections = useMemo(() => layOutDiff(diff, lines, (gap) => revealed[gap]), [diff, lines, revealed]);
  const allRows = useMemo(() => lines && rowsOf(layOutDiff(diff, lines, () => EVERYTHING)), [diff, lines]);

  const hasTwoSides = file.status !== 'added' && file.status !== 'deleted';

  const revealIn = (gap: number) => (edge: keyof Revealed, count: number) => {
    if (!lines) loadWhole?.();
    const before = revealed[gap] ?? { top: 0, bottom: 0 };
    setRevealed({ ...revealed, [gap]: { ...before, [edge]: before[edge] + count } });
  };
  // A hunk must be all that it reverts, which it is not while whitespace or its end is left out.
  const isRevertible = (index: number) =>
    diff.hunks.length > 1 && !scope.hidesWhitespace && (diff.omittedLines === 0 || index < diff.hunks.length - 1);

  return (
    <>
      {comments.above?.(rowsOf(sections))}
      <DiffTable
        path={diff.path}
        sections={sections}
        allRows={allRows}
        split={scope.split && hasTwoSides}
        beneath={comments.beneath}
        isMarked={comments.isMarked}
        onPick={scope.picksLines ? comments.onPick : undefined}
        bar={(section, index) => {
          const { hunk, hidden } = section;
          const revert =
            onRevert && hunk && version && isRevertible(index) ? () => onRevert({ version, hunk }) : undefined;
          const reveal = lines || loadWhole ? revealIn(index) : undefined;
          if (!revert && (hidden === 0 || (hidden === null && !reveal))) return null;
          return <GapBar section={section} isFirst={index === 0} onReveal={reveal} onRevert={revert} />;
        }}
      />
    </>
  );
}
