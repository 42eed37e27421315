'use client';

import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { lazy, Suspense, useEffect } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { api } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { buttonClass } from '../kit/button';
import { EmptyState, Loading, QueryFallback } from '../kit/feedback';
import { useIsPhone } from '../kit/use-media';
import { PhoneTask } from './phone-task';

const DesktopTask = lazy(() => import('./desktop-task'));

export function TaskScreen() {
  const t = useTranslations('task');
  // The page is one prerendered shell, so its params hold only a placeholder.
  const taskId = usePathname().split('/')[2] ?? '';
  const Composition = useIsPhone() ? PhoneTask : DesktopTask;
  const task = useRuntime(({ project }) => (Object.hasOwn(project.tasks, taskId) ? project.tasks[taskId] : undefined));
  const epoch = useRuntime((state) => state.project.epoch);
  const fetched = useQuery({
    queryKey: ['task', taskId, epoch],
    queryFn: async () => rememberTasks([await api.tasks.get.query({ taskId })]) ?? null,
    enabled: task === undefined,
    gcTime: 0,
  });

  const title = task?.title;
  useEffect(() => {
    if (title) document.title = `${title} · Taskproof`;
    return () => {
      document.title = 'Taskproof';
    };
  }, [title]);

  if (task) {
    return (
      <Suspense fallback={<Loading />}>
        <Composition key={task.id} task={task} />
      </Suspense>
    );
  }
  if (task === undefined && serverErrorIn(fetched.error)?.code !== 'not_found')
    return <QueryFallback query={fetched} />;
  return (
    <EmptyState icon={SearchX} title={t('goneTitle')} hint={t('goneHint')}>
      <Link href="/" prefetch={false} className={clsx(buttonClass('secondary'), 'px-3')}>
        {t('back')}
      </Link>
    </EmptyState>
  );
}
