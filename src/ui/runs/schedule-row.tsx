import { useTranslations } from 'use-intl';
import type { ScheduledTask, ScheduleSummary } from '@/domain/run';
import { Link } from '../kit/link';
import { RunBadge, ScheduleBadge } from './badges';
import { useScheduleWords } from './use-schedule-words';
import { useSlotTime } from './use-slot-time';

export function ScheduleRow({ scheduled }: { scheduled: ScheduledTask & Pick<ScheduleSummary, 'lastRun'> }) {
  const t = useTranslations();
  const words = useScheduleWords();
  const slotTime = useSlotTime();
  const { id, name, schedule, status, nextRunAt, lastRun } = scheduled;
  return (
    <li aria-label={name}>
      <Link
        href={`/tasks/${id}`}
        className="flex gap-x-4 gap-y-2 px-4 py-3 -outline-offset-2 hover:bg-wash max-md:flex-col md:items-center"
      >
        <span className="min-w-0 flex-1">
          <span className="flex items-center gap-2">
            <span className="wrap-anywhere line-clamp-2 font-medium">{name}</span>
            <ScheduleBadge status={status} />
          </span>
          <span className="wrap-anywhere mt-0.5 block text-muted text-xs">
            {words(schedule)}
            {nextRunAt && schedule.type !== 'once' && ` · ${t('schedule.next', { time: slotTime(nextRunAt) })}`}
          </span>
        </span>
        <span className="flex items-center gap-2 text-muted text-xs">
          {t(lastRun ? 'runs.lastRun' : 'runs.noRun')}
          {lastRun && <RunBadge run={lastRun} />}
        </span>
      </Link>
    </li>
  );
}
