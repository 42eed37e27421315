import { useSearchParams } from 'next/navigation';
import { Suspense, useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { Segments } from '../kit/segments';
import { replacePage } from '../kit/use-close-on-back';
import { Comparison } from './comparison';
import { RaceHeader } from './race-header';

const DetailsPanel = onDemand(() => import('../task/details-panel'));

type View = 'comparison' | 'details';

/** With `?race` in the address, the comparison stays on screen when the race is decided while someone watches. */
function useStayOnComparison() {
  const isNamed = useSearchParams().has('race');
  useEffect(() => {
    if (isNamed) return;
    const address = location.search ? `${location.search}&race` : '?race';
    replacePage(() => history.replaceState(null, '', address));
  }, [isNamed]);
}

/** The page of a race that has no winner yet, and afterwards the record of how it went. */
export default function RaceScreen({ task }: { task: Task }) {
  const t = useTranslations();
  const [chosenView, setView] = useState<View>('comparison');
  // Once there is a winner, the task's own page has its details.
  const hasDetails = awaitsWinner(task);
  const view = hasDetails ? chosenView : 'comparison';
  useStayOnComparison();
  return (
    <>
      <RaceHeader task={task}>
        {hasDetails && (
          <Segments<View>
            label={t('task.panels')}
            options={[
              { value: 'comparison', label: t('race.comparison') },
              { value: 'details', label: t('task.panel.details') },
            ]}
            value={view}
            onChange={setView}
          />
        )}
      </RaceHeader>
      <Suspense fallback={<Loading />}>
        {view === 'details' ? <DetailsPanel task={task} /> : <Comparison task={task} />}
      </Suspense>
    </>
  );
}
