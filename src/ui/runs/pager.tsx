import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { Button } from '../kit/button';

interface PagerProps {
  after: number;
  limit: number;
  next: number | null;
  onTurn(after: number): void;
}

/** For a list that has its newest first. */
export function Pager({ after, limit, next, onTurn }: PagerProps) {
  const t = useTranslations('runs');
  if (after === 0 && next === null) return null;
  return (
    <div className="mt-3 flex justify-between">
      <Button icon={ChevronLeft} disabled={after === 0} onClick={() => onTurn(Math.max(0, after - limit))}>
        {t('newer')}
      </Button>
      <Button disabled={next === null} onClick={() => onTurn(next ?? after)}>
        {t('older')} <ChevronRight />
      </Button>
    </div>
  );
}
