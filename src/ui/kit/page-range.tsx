import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { IconButton } from './button';

interface PageRangeProps {
  offset: number;
  size: number;
  total: number;
  onTurn(offset: number): void;
}

/** Which part of a counted list is shown, and the way to the others. */
export function PageRange({ offset, size, total, onTurn }: PageRangeProps) {
  const t = useTranslations('common');
  if (total <= size) return null;
  return (
    <div className="flex items-center justify-end gap-1 text-muted text-xs tabular-nums">
      {t('range', { from: offset + 1, to: Math.min(offset + size, total), total })}
      <IconButton
        icon={ChevronLeft}
        label={t('previousPage')}
        disabled={offset === 0}
        onClick={() => onTurn(offset - size)}
      />
      <IconButton
        icon={ChevronRight}
        label={t('nextPage')}
        disabled={offset + size >= total}
        onClick={() => onTurn(offset + size)}
      />
    </div>
  );
}
