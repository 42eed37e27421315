import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { Section } from '../kit/section';
import { AttemptCard } from './attempt-card';

const PAGE = 10;

/** The attempts of a task that has a contract. The task's menu starts one. */
export default function ControlSection({ task }: { task: Task }) {
  const t = useTranslations('contracts');
  const [limit, setLimit] = useState(PAGE);
  const status = useQuery({
    queryKey: ['control', 'status', task.id, task.revision, limit],
    queryFn: () => api.control.status.query({ taskId: task.id, limit }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (status.error) return <QueryFallback query={status} />;
  if (!status.data?.attempts.length) return null;
  const { attempts, next } = status.data;
  return (
    <Section title={t('title')}>
      <ol className="flex flex-col gap-2.5">
        {attempts.map((attempt) => (
          <AttemptCard
            key={attempt.id}
            attempt={attempt}
            task={task}
            isNewest={attempts.find(({ contractId }) => contractId === attempt.contractId) === attempt}
          />
        ))}
      </ol>
      {next && limit < limits.largestPage && (
        <Button variant="ghost" onClick={() => setLimit(limit + PAGE)} className="mt-2 w-full">
          {t('more')}
        </Button>
      )}
    </Section>
  );
}
