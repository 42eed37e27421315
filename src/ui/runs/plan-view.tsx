import { useTranslations } from 'use-intl';
import type { RunNode, ScheduledTask } from '@/domain/run';
import { RunNodes } from './run-nodes';
import { useSlotTime } from './use-slot-time';

const unstarted: Omit<RunNode, 'definition'> = {
  status: 'pending',
  sessionId: null,
  turns: [],
  result: null,
  resultFile: null,
  reason: null,
  unreviewed: false,
  warnings: [],
  failure: null,
  carriedOver: false,
};

/** In place of a run, before the first. */
export function PlanView({ scheduled: { nodes, nextRunAt } }: { scheduled: ScheduledTask }) {
  const t = useTranslations('schedule');
  const slotTime = useSlotTime();
  return (
    <>
      <header>
        <h2 className="font-semibold text-base">{t('notRunTitle')}</h2>
        <p className="text-muted">{nextRunAt ? t('firstRun', { time: slotTime(nextRunAt) }) : t('noFirstRun')}</p>
      </header>
      <RunNodes nodes={nodes.map((definition) => ({ ...unstarted, definition }))} workTaskId={null} />
    </>
  );
}
