'use client';

import { useSearchParams } from 'next/navigation';
import { Suspense, useMemo } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { QueryFallback } from '../../kit/feedback';
import { useLiveQuery } from '../use-live-query';
import { ScheduleForm } from './schedule-form';
import { copyOf, draftOf } from './stored-schedule';

/** The form, empty or with the schedule that `?edit=` or `?copy=` names. */
export function NewScheduleScreen() {
  return (
    <Suspense>
      <FormByQuery />
    </Suspense>
  );
}

function FormByQuery() {
  const t = useTranslations('scheduleForm');
  const query = useSearchParams();
  const mode = query.has('edit') ? 'edit' : 'copy';
  const id = query.get(mode);
  if (id) return <StoredScheduleForm key={`${mode} ${id}`} id={id} mode={mode} />;
  return <ScheduleForm title={t('title')} backHref="/runs" />;
}

function StoredScheduleForm({ id, mode }: { id: string; mode: 'edit' | 'copy' }) {
  const t = useTranslations('scheduleForm');
  const taskRevision = useRuntime(({ project }) => project.tasks[id]?.revision ?? 0);
  const query = useLiveQuery(['schedule', id, taskRevision], () => api.schedules.get.query({ id }));
  const stored = query.data;
  const copyName = t('copyName', { name: stored?.name ?? '' }).slice(0, limits.nameCharacters);
  const initial = useMemo(
    () => stored && (mode === 'edit' ? draftOf(stored) : copyOf(stored, copyName)),
    [stored, mode, copyName],
  );
  if (!initial) return <QueryFallback query={query} />;
  return (
    <ScheduleForm
      title={t(mode === 'edit' ? 'editTitle' : 'copyTitle')}
      draftName={`${mode} schedule ${id}`}
      initial={initial}
      edited={mode === 'edit' ? stored : undefined}
      backHref={`/tasks/${id}`}
    />
  );
}
