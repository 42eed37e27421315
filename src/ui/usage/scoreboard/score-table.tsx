import clsx from 'clsx';
import { FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import type { AgentScore, Score } from '@/domain/scoreboard';
import { RateBar } from './rate-bar';
import { type FigureWords, rateNames, useScoreWords } from './use-score-words';

/** On a phone, a row's name takes a line of its own above the three figures. */
const ROW = 'grid grid-cols-3 gap-x-4 gap-y-1 md:grid-cols-4 md:items-center md:gap-x-8 *:min-w-0 *:p-0';
const NAME = 'wrap-anywhere col-span-3 text-left md:col-span-1';

const rateColours = { firstTry: 'text-good', contradicted: 'text-bad' };

export function ScoreTable({ subject, children }: { subject: string; children: ReactNode }) {
  const t = useTranslations('scoreboard');
  return (
    <table className="-mb-2 w-full table-fixed">
      <thead>
        <tr className={clsx(ROW, 'items-end pb-2 text-left text-muted text-xs *:font-medium')}>
          <th scope="col" className="max-md:sr-only">
            {subject}
          </th>
          {rateNames.map((name) => (
            <th key={name} scope="col">
              {t(name)}
            </th>
          ))}
          <th scope="col" className="text-right">
            {t('cost')}
          </th>
        </tr>
      </thead>
      {children}
    </table>
  );
}

export function AgentRow({ score, isNested = false }: { score: AgentScore; isNested?: boolean }) {
  const t = useTranslations('scoreboard');
  return (
    <tr className={clsx(ROW, isNested ? 'pt-1 pb-3' : 'border-t py-2.5')}>
      <th scope="row" className={clsx(NAME, 'font-normal')}>
        <div className={clsx('flex flex-wrap items-baseline gap-x-2 md:flex-col', isNested && 'md:pl-6')}>
          <span className={clsx(isNested ? 'max-md:text-xs' : 'font-medium')}>{score.agent}</span>{' '}
          <span className="text-muted text-xs">{score.model ?? t('unknownModel')}</span>
        </div>
      </th>
      <ScoreCells score={score} />
    </tr>
  );
}

export function RepositoryRow({ name, score }: { name: string; score: Score }) {
  return (
    <tr className={clsx(ROW, 'border-t py-2.5')}>
      <th scope="rowgroup" className={clsx(NAME, 'flex items-center gap-2 font-semibold')}>
        <FolderGit2 className="text-muted" /> {name}
      </th>
      <ScoreCells score={score} />
    </tr>
  );
}

function ScoreCells({ score }: { score: Score }) {
  const words = useScoreWords();
  const cost = words.cost(score);
  return (
    <>
      {rateNames.map((name) => {
        const rate = words.rate(score, name);
        return (
          <td key={name} title={rate.note || undefined}>
            <div className="mb-1.5 flex flex-col justify-between gap-x-2 lg:flex-row lg:items-baseline">
              <Figure {...rate} /> <span className="text-muted text-xs tabular-nums">{rate.count}</span>
            </div>
            <RateBar rate={score[name]} className={rateColours[name]} />
            <span className="sr-only">{rate.note}</span>
          </td>
        );
      })}
      <td className="text-right">
        <Figure {...cost} />{' '}
        <div className="flex flex-col justify-end gap-x-2 text-muted text-xs tabular-nums xl:flex-row">
          <span>{cost.count}</span> {cost.note && <span className="xl:border-l xl:pl-2">{cost.note}</span>}
        </div>
      </td>
    </>
  );
}

function Figure({ figure, isFirm }: FigureWords) {
  return <span className={clsx('tabular-nums', isFirm ? 'font-semibold' : 'text-muted')}>{figure}</span>;
}
