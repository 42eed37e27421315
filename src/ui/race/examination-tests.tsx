import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Examination, Race } from '@/domain/race';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { resultLooks } from './looks';
import { shortLabel } from './short-label';

const SHOWN_AT_FIRST = 8;

/** One cell of the matrix, test by test. */
export function ExaminationTests({ race, examination }: { race: Race; examination: Examination }) {
  const t = useTranslations('race.matrix');
  const common = useTranslations('common');
  const { authorId, codeId, counts, tests, problem } = examination;
  const [showsAll, setShowsAll] = useState(false);
  if (!counts) return null;
  function labelOf(id: string) {
    const entrant = race.entrants.find((each) => each.id === id);
    return entrant ? shortLabel(race, entrant) : '';
  }
  const title = t('pair', { author: labelOf(authorId), code: labelOf(codeId) });
  const total = counts.passed + counts.failed + counts.unloaded;
  return (
    <section aria-label={title} className="flex flex-col rounded-xl border bg-raised shadow-card">
      <header aria-live="polite" className="wrap-anywhere border-b px-3.5 py-2.5">
        <h3 className="font-medium">{title}</h3>
        <p className="text-muted text-xs">{total > 0 ? t('counts', counts) : !problem && t('noNewTests')}</p>
      </header>
      <div
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing else that takes the focus
        tabIndex={0}
        className="wrap-anywhere flex @4xl:min-h-44 grow @4xl:basis-0 flex-col gap-2.5 @4xl:overflow-y-auto rounded-b-xl p-3.5 -outline-offset-2 empty:hidden"
      >
        {problem && <p className="whitespace-pre-wrap text-warn text-xs">{problem}</p>}
        <ul className="flex flex-col gap-2 empty:hidden">
          {(showsAll ? tests : tests.slice(0, SHOWN_AT_FIRST)).map(({ check, file, name, result, message }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two tests can have one name, and the list is never reordered
            <li key={index} className="flex gap-2">
              <span role="img" aria-label={t(`result.${result}`)} title={t(`result.${result}`)}>
                <StatusIcon {...resultLooks[result]} className="mt-0.5 pointer-coarse:mt-1" />
              </span>
              <div className="min-w-0 flex-1">
                <p className="flex flex-wrap items-baseline justify-between gap-x-3">
                  {name} <code className="text-[11px] text-muted">{file ?? check}</code>
                </p>
                {message && result !== 'passed' && (
                  <pre className="mt-1 whitespace-pre-wrap rounded-md bg-wash px-2 py-1.5 text-xs">{message}</pre>
                )}
              </div>
            </li>
          ))}
        </ul>
        {tests.length > SHOWN_AT_FIRST && (
          <Button aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {common(showsAll ? 'showLess' : 'showAll')}
          </Button>
        )}
        {total > tests.length && <p className="text-muted text-xs">{t('cut', { listed: tests.length, total })}</p>}
        {counts.unloaded > 0 && <p className="text-muted text-xs">{t('unloadedHint')}</p>}
        {counts.failed > 0 && <p className="text-muted text-xs">{t('failedHint')}</p>}
      </div>
    </section>
  );
}
