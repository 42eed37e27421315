'use client';

import clsx from 'clsx';
import { CalendarClock, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button, buttonClass } from '../kit/button';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { Link } from '../kit/link';
import { ScreenHeader } from '../kit/screen-header';
import { useHasRole } from '../shell/me';
import { useScheduleDraft } from './form/use-schedule-draft';
import { Pager } from './pager';
import { ScheduleRow } from './schedule-row';
import { useLiveQuery } from './use-live-query';

const PAGE_SIZE = 30;

/** A key that changes with any scheduled task's title or schedule, and when a task is deleted. */
const useSchedulesVersion = () =>
  useRuntime(({ project }) =>
    JSON.stringify(
      Object.entries(project.tasks).flatMap(([id, task]) => {
        if (!task) return [id];
        return task.schedule ? [id, task.title, task.schedule] : [];
      }),
    ),
  );

export function RunsScreen() {
  const t = useTranslations('runs');
  const mayCreate = useHasRole('member');
  const [after, setAfter] = useState(0);
  const version = useSchedulesVersion();
  const page = useLiveQuery(['schedules', after, version], () =>
    api.schedules.list.query({ after, limit: PAGE_SIZE, newestFirst: true }),
  );
  const isEmpty = page.data?.items.length === 0 && after === 0;
  return (
    <>
      <ScreenHeader title={t('title')}>
        {mayCreate && (
          <Link href="/runs/new" className={clsx(buttonClass('primary'), 'px-3')}>
            <Plus /> {t('new')}
          </Link>
        )}
      </ScreenHeader>
      {!page.data && <QueryFallback query={page} />}
      {isEmpty && (
        <EmptyState icon={CalendarClock} title={t('emptyTitle')} hint={t('emptyHint')}>
          {mayCreate && <WaysToStart />}
        </EmptyState>
      )}
      {page.data && !isEmpty && (
        <div className="flex-1 overflow-y-auto">
          <div className="mx-auto max-w-3xl p-4 md:p-8">
            <p className="mb-3 text-muted">{t('hint')}</p>
            <ul aria-label={t('list')} className="divide-y overflow-hidden rounded-xl border bg-raised shadow-card">
              {page.data.items.map((scheduled) => (
                <ScheduleRow key={scheduled.id} scheduled={scheduled} />
              ))}
            </ul>
            <Pager after={after} limit={PAGE_SIZE} next={page.data.next} onTurn={setAfter} />
          </div>
        </div>
      )}
    </>
  );
}

function WaysToStart() {
  const t = useTranslations('runs');
  const router = useRouter();
  const { fillInExample } = useScheduleDraft();
  function start() {
    fillInExample();
    router.push('/runs/new');
  }
  return (
    <div className="flex flex-col items-center gap-2">
      <Button onClick={start}>{t('example')}</Button>
      <Link href="/settings/connections" className="target flex items-center text-accent text-xs hover:underline">
        {t('connect')}
      </Link>
    </div>
  );
}
