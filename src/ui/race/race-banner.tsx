import clsx from 'clsx';
import { Flag, Trophy } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { buttonClass } from '../kit/button';
import { Link } from '../kit/link';
import { replacePage } from '../kit/use-close-on-back';
import { useTask } from '../task/use-task';
import { comparisonHref } from './links';

/** On the page of an entrant, or of a task whose race is decided: the way to the comparison. */
export function RaceBanner({ task }: { task: Task }) {
  const t = useTranslations('raceBanner');
  const router = useRouter();
  const raceId = task.entrantOfId ?? task.id;
  const race = useTask(raceId).task?.race;
  // The work and the chat of the entrant that was kept are in the race's task.
  const wasKept = race?.winner === task.id;
  useEffect(() => {
    if (wasKept) replacePage(() => router.replace(`/tasks/${raceId}`));
  }, [wasKept, raceId, router]);
  if (!race) return null;

  const entrantState = race.winner === null ? 'entrant' : 'loser';
  const Icon = task.entrantOfId ? Flag : Trophy;
  return (
    <div className="flex min-h-9 shrink-0 items-center gap-2 border-b bg-canvas pr-1.5 pl-3 text-muted text-xs md:pr-2.5 md:pl-4">
      <Icon className="size-3.5" />
      <p className="min-w-0 py-1 max-md:flex-1">
        {t(task.entrantOfId ? entrantState : 'winner', { entrants: race.entrants })}
      </p>
      <Link href={comparisonHref(raceId)} className={clsx(buttonClass('ghost'), 'px-2 text-accent!')}>
        {t(task.entrantOfId ? 'back' : 'compare')}
      </Link>
    </div>
  );
}
