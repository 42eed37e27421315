import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import type { Entrant, Examination, RivalCounts, RivalResult } from '@/domain/race';
import { busyLook, StatusIcon } from '../kit/badge';
import { toneText, toneWash } from '../kit/tone';
import { resultLooks } from './looks';

const cellClass = 'flex h-12 w-full flex-col items-center justify-center rounded-md md:rounded-lg';

function overallResult({ passed, failed }: RivalCounts): RivalResult {
  if (failed > 0) return 'failed';
  return passed > 0 ? 'passed' : 'unloaded';
}

interface MatrixCellProps {
  author: Entrant;
  code: Entrant;
  examination: Examination | undefined;
  /** Its tests are listed beside the matrix. */
  isShown: boolean;
  onShow(): void;
}

export function MatrixCell({ author, code, examination, isShown, onShow }: MatrixCellProps) {
  const t = useTranslations('race.matrix');
  if (!examination) {
    const isOwn = author.id === code.id;
    const label = t(isOwn ? 'own' : 'notRun');
    return (
      <span
        role="img"
        aria-label={label}
        title={label}
        className={clsx(
          cellClass,
          isOwn
            ? 'bg-[repeating-linear-gradient(135deg,var(--color-line)_0_1px,transparent_1px_7px)]'
            : 'border border-dashed text-muted',
        )}
      >
        {!isOwn && '–'}
      </span>
    );
  }
  const { counts } = examination;
  if (!counts) {
    return (
      <span role="img" aria-label={t('pending')} title={t('pending')} className={clsx(cellClass, 'bg-accent-wash')}>
        <StatusIcon {...busyLook} />
      </span>
    );
  }
  const look = resultLooks[overallResult(counts)];
  const judged = counts.passed + counts.failed;
  const label = `${t('pair', { author: author.label, code: code.label })}: ${t('counts', counts)}`;
  return (
    <button
      type="button"
      aria-label={label}
      aria-pressed={isShown}
      title={label}
      onClick={onShow}
      className={clsx(
        cellClass,
        toneWash[look.tone],
        toneText[look.tone],
        'font-semibold @max-xl:text-xs tabular-nums ring-current ring-inset hover:ring-1 aria-pressed:ring-2',
      )}
    >
      <span className="flex max-w-full flex-wrap items-center justify-center gap-x-1">
        <StatusIcon {...look} className="size-3.5" />
        {judged > 0 && <span>{`${counts.passed}/${judged}`}</span>}
      </span>
      {counts.failed + counts.unloaded > 0 && (
        <span className="@max-xl:hidden max-w-full truncate px-1 font-normal text-[11px] text-muted">
          {t(counts.failed > 0 ? 'failedShort' : 'unloadedShort', counts)}
        </span>
      )}
    </button>
  );
}
