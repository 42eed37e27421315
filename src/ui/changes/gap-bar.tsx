import { ArrowDownFromLine, ArrowUpFromLine, Undo2, UnfoldVertical } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { DiffSection, Revealed } from '@/domain/diff-layout';
import { IconButton } from '../kit/button';

const STEP_LINES = 20;
const small = 'min-h-6! rounded-none -outline-offset-2';

interface GapBarProps {
  section: DiffSection;
  isFirst: boolean;
  /** Absent if the unchanged lines cannot be had. */
  onReveal?(edge: keyof Revealed, count: number): void;
  onRevert?(): void;
}

/** Stands above a hunk, for the unchanged lines that are hidden there. */
export function GapBar({ section: { hidden, hunk }, isFirst, onReveal, onRevert }: GapBarProps) {
  const t = useTranslations('diff');
  const isLong = hidden === null || hidden > STEP_LINES;
  const label = hidden === null ? t('restOfFile') : t('hiddenLines', { count: hidden });
  return (
    <div className="flex min-h-6 select-none items-center bg-accent-wash text-muted">
      {onReveal && isLong && !isFirst && (
        <IconButton
          icon={ArrowDownFromLine}
          label={t('revealNext', { count: STEP_LINES })}
          onClick={() => onReveal('top', STEP_LINES)}
          className={small}
        />
      )}
      {onReveal && isLong && hunk && (
        <IconButton
          icon={ArrowUpFromLine}
          label={t('revealPrevious', { count: STEP_LINES })}
          onClick={() => onReveal('bottom', STEP_LINES)}
          className={small}
        />
      )}
      {hidden !== 0 && onReveal && (
        <button
          type="button"
          onClick={() => onReveal('bottom', Number.POSITIVE_INFINITY)}
          className="target flex min-h-6 flex-1 items-center gap-2 px-2 text-left -outline-offset-2 hover:bg-wash hover:text-ink"
        >
          {!isLong && <UnfoldVertical />}
          {label}
        </button>
      )}
      {hidden !== 0 && !onReveal && <span className="px-3">⋯</span>}
      {onRevert && (
        <IconButton icon={Undo2} label={t('revertHunk')} onClick={onRevert} className={`${small} ml-auto`} />
      )}
    </div>
  );
}
