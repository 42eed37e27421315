import { useFormatter, useTranslations } from 'use-intl';
import { FEWEST_FOR_SHARE, type Score, shareOf } from '@/domain/scoreboard';
import { useFigures } from '../use-figures';

export const rateNames = ['firstTry', 'contradicted'] as const;
export type RateName = (typeof rateNames)[number];

export interface FigureWords {
  figure: string;
  /** False if the figure is missing, or rests on too few cases to stand out. */
  isFirm: boolean;
  /** What it was counted from. */
  count: string;
  note: string;
}

/** Words each figure of a score, so that a tile and a row say the same. */
export function useScoreWords() {
  const t = useTranslations('scoreboard');
  const usageText = useTranslations('usage');
  const format = useFormatter();
  const { money } = useFigures();
  return {
    rate(score: Score, name: RateName): FigureWords {
      const { count, of } = score[name];
      if (of === 0) return { figure: '–', isFirm: false, count: t('noFirstTry'), note: '' };
      const known = shareOf({ count, of });
      if (!known) return { figure: t('bareCounts', { count, of }), isFirm: false, count: t('tooFew'), note: '' };
      return {
        figure: format.number(known.share, { style: 'percent' }),
        isFirm: true,
        count: t(`counts.${name}`, { count, of }),
        note: t('likely', { low: Math.round(100 * known.low), high: Math.round(100 * known.high) }),
      };
    },

    cost({ verified: { tasks, priced, costPerTask, costBasis } }: Score): FigureWords {
      if (tasks === 0) return { figure: '–', isFirm: false, count: t('noneVerified'), note: '' };
      const count = priced === tasks ? t('overAll', { tasks }) : t('overPriced', { priced, tasks });
      if (costPerTask === null) return { figure: usageText('unknown'), isFirm: false, count, note: '' };
      return {
        figure: money(costPerTask),
        isFirm: priced >= FEWEST_FOR_SHARE,
        count,
        note: usageText(`shortBasis.${costBasis}`),
      };
    },
  };
}
