import clsx from 'clsx';
import { Hand, Info, MessageSquare, Play, TriangleAlert } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Race } from '@/domain/race';
import { compareContenders } from '@/domain/race-ranking';
import { byRank } from '@/domain/race-sentence';
import { isActive, isWaiting, type Task } from '@/domain/task';
import { startIndex } from '@/domain/workflow';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { toneWash } from '../kit/tone';
import { useHasRole } from '../shell/me';
import { useMoveTask } from '../task/use-move-task';
import { useWorkflowOf } from '../task/use-workflow-of';
import { ChatLink } from './chat-link';
import { KeepButton } from './keep-button';
import { raceLooks } from './looks';
import { AddRaceCheck } from './race-checks';
import { RaceTerms } from './race-terms';
import { shortLabel } from './short-label';
import { isUnderWay, leadersOf } from './standings';
import { useRaceHeadline } from './use-race-headline';

interface OverviewProps {
  task: Task;
  race: Race;
}

/** Where the race stands, what to do next, and the terms on which it runs. */
export function RaceOverview({ task, race }: OverviewProps) {
  const t = useTranslations('race');
  const headline = useRaceHeadline();
  const look = raceLooks[race.status];
  return (
    <section aria-label={t('title')} className="overflow-hidden rounded-xl border bg-raised shadow-card">
      <div className={clsx('flex flex-wrap items-center gap-3 p-3.5 transition-colors md:px-4', toneWash[look.tone])}>
        <span className="grid size-10 shrink-0 place-items-center rounded-full bg-surface shadow-card max-md:self-start">
          <StatusIcon {...look} className="size-5.5" />
        </span>
        <div className="wrap-anywhere min-w-0 flex-1 basis-56">
          <h2 aria-live="polite" className="font-semibold text-[17px] leading-snug tracking-tight">
            {headline(race)}
          </h2>
          <p className="text-muted">
            <Explanation race={race} />
          </p>
        </div>
        <div className="flex flex-wrap gap-2 empty:hidden max-md:w-full max-md:*:grow">
          <NextAction task={task} race={race} />
        </div>
      </div>
      <RaceTerms race={race} />
      <Cautions task={task} race={race} />
    </section>
  );
}

/** A lead on cost or size alone says much less than one on tests, so it is said what the lead rests on. */
function Explanation({ race }: { race: Race }) {
  const t = useTranslations('race');
  const [leader, second] = byRank(race.entrants);
  if (race.status !== 'ready' || !leader || !second) return t(`hint.${race.status}`);
  const { criterion = 'standing' } = compareContenders(leader, second);
  const reason = criterion === 'cost' && second.cost === null ? 'knownCost' : criterion;
  return `${t(`lead.${reason}`, { label: shortLabel(race, second) })} ${t('hint.ready')}`;
}

function NextAction({ task, race }: OverviewProps) {
  const t = useTranslations('race');
  const workflow = useWorkflowOf(task);
  const move = useMoveTask();
  const mayAct = useHasRole('member') && !task.archived && isActive(task.state);
  if (race.status === 'decided') {
    return (
      <ChatLink taskId={task.id} variant="primary">
        <MessageSquare /> {t('openTask')}
      </ChatLink>
    );
  }
  if (!mayAct) return null;
  // The card of an entrant that asks can be far down the page.
  const asking = race.entrants.find(({ phase }) => phase === 'asking');
  if (asking) {
    return (
      <ChatLink key={asking.id} taskId={asking.taskId} variant="primary">
        <Hand /> <span className="max-w-56 truncate">{t('answerNamed', { label: shortLabel(race, asking) })}</span>
      </ChatLink>
    );
  }
  if (task.proof.checks === 0 && race.status === 'none_verified') return <AddRaceCheck task={task} />;
  const [leader] = leadersOf(race);
  if (race.status === 'ready' && leader) return <KeepButton task={task} race={race} entrant={leader} isOutsideCard />;
  const firstStep = workflow?.steps[startIndex(workflow)];
  if (race.status !== 'waiting' || isWaiting(task) || !firstStep) return null;
  return (
    <Button variant="primary" icon={Play} busy={move.busy} onClick={() => move.run(task.id, firstStep.id)}>
      {t('start')}
    </Button>
  );
}

/** What could mislead someone who reads the comparison. */
function Cautions({ task, race }: OverviewProps) {
  const t = useTranslations('race');
  const warnings = [
    race.doubt && t(`doubt.${race.doubt}`),
    race.exhausted && t(`exhausted.${race.exhausted}`),
    race.winner === null && task.proof.checks === 0 && t('noChecks'),
  ];
  const notes = [
    !race.isSandboxed && t('unconfined'),
    isUnderWay(race) && race.budget.costUsd !== undefined && t('overshoot'),
    race.status === 'running' && t('silence', { minutes: limits.entrantSilenceMinutes }),
  ].filter(Boolean);
  return (
    <div className="flex flex-col gap-1.5 border-t px-3.5 py-2.5 text-xs empty:hidden md:px-4">
      {warnings.map(
        (warning) =>
          warning && (
            <p key={warning} className="flex gap-2 font-medium text-warn">
              <TriangleAlert className="mt-px size-3.5" /> {warning}
            </p>
          ),
      )}
      {notes.length > 0 && (
        <p className="flex gap-2 text-muted">
          <Info className="mt-px size-3.5" /> {notes.join(' ')}
        </p>
      )}
    </div>
  );
}
