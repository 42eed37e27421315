import { useTranslations } from 'use-intl';
import type { Score } from '@/domain/scoreboard';
import { Tiles } from '../tiles';
import { rateNames, useScoreWords } from './use-score-words';

export function ScoreTotals({ total }: { total: Score }) {
  const t = useTranslations('scoreboard');
  const words = useScoreWords();
  const figures = [
    ...rateNames.map((name) => ({ name: t(name), ...words.rate(total, name) })),
    { name: t('cost'), ...words.cost(total) },
  ];
  const tiles = figures.map(({ name, figure, isFirm, count, note }) => ({
    name,
    figure,
    isMuted: !isFirm,
    basis: count,
    notes: [note],
  }));
  return <Tiles tiles={tiles} />;
}
