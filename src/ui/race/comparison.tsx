import { useTranslations } from 'use-intl';
import { byRank } from '@/domain/race-sentence';
import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import { HoldNotice } from '../chat/hold-notice';
import { NoteSlot } from '../comments/note-mode';
import { useChatThreads } from '../comments/use-chat-threads';
import { ErrorNote, QueryFallback } from '../kit/feedback';
import { useHasRole } from '../shell/me';
import { DiffPair } from './diff-pair';
import { EntrantCard } from './entrant-card';
import { RaceChecks } from './race-checks';
import { RaceOverview } from './race-overview';
import { RaceSection } from './race-section';
import { isUnderWay } from './standings';
import { TestMatrix } from './test-matrix';
import { useRace } from './use-race';

/** By the number of entrants, so that no row is left with a single card where that can be avoided. */
const cardColumns: Record<number, string> = {
  2: '@xl:grid-cols-2',
  3: '@3xl:grid-cols-3',
  4: '@xl:grid-cols-2 @6xl:grid-cols-4',
};
const MANY_CARDS = '@xl:grid-cols-2 @3xl:grid-cols-3';

export function Comparison({ task }: { task: Task }) {
  const t = useTranslations('race');
  const query = useRace(task);
  const isMember = useHasRole('member');
  const race = query.data;
  if (!race) return <QueryFallback query={query} />;
  // While the race is on, ranks change by the second, and a card must not move as it is read.
  const entrants = isUnderWay(race) ? race.entrants : byRank(race.entrants);
  return (
    <div
      data-changes
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus
      tabIndex={0}
      className="@container relative flex-1 overflow-y-auto -outline-offset-2"
    >
      <div className="mx-auto flex max-w-[88rem] flex-col gap-7 p-3 pb-[max(1.5rem,env(safe-area-inset-bottom))] md:p-5">
        <div className="flex flex-col gap-3">
          <ErrorNote error={query.error} />
          {awaitsWinner(task) && <HoldNotice task={task} />}
          <RaceOverview task={task} race={race} />
        </div>
        <RaceSection title={t('entrants')} hint={t('ranking')}>
          <div className={`grid gap-3 ${cardColumns[entrants.length] ?? MANY_CARDS}`}>
            {entrants.map((entrant) => (
              <EntrantCard key={entrant.id} task={task} race={race} entrant={entrant} />
            ))}
          </div>
        </RaceSection>
        <TestMatrix race={race} entrants={entrants} />
        {isMember && <DiffPair race={race} />}
        {awaitsWinner(task) && <RaceChecks task={task} race={race} />}
        {awaitsWinner(task) && <Notes task={task} />}
      </div>
    </div>
  );
}

/** The team's notes stand in a task's chat, which a race does not have yet. */
function Notes({ task }: { task: Task }) {
  const threadsBetween = useChatThreads(task);
  return (
    <div className="flex max-w-3xl flex-col gap-2 empty:hidden">
      {threadsBetween()}
      {useHasRole('member') && <NoteSlot taskId={task.id} />}
    </div>
  );
}
