import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { isActive, type Task } from '@/domain/task';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { Section } from '../kit/section';
import { useHasRole } from '../shell/me';
import { AttemptCard } from './attempt-card';
import { PlanDialog } from './plan-dialog';

const PAGE = 10;

export default function ControlSection({ task }: { task: Task }) {
  const t = useTranslations('contracts');
  const [limit, setLimit] = useState(PAGE);
  const [isPlanning, setPlanning] = useState(false);
  const status = useQuery({
    queryKey: ['control', 'status', task.id, task.revision, limit],
    queryFn: () => api.control.status.query({ taskId: task.id, limit }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const canPlan = useHasRole('member') && isActive(task.state) && !task.archived;
  const { data } = status;
  if (!canPlan && data?.attempts.length === 0) return null;
  // Read again, because a command or workspace may have been registered since.
  const startPlanning = () => void status.refetch().then(() => setPlanning(true));
  return (
    <Section
      title={t('title')}
      aside={
        canPlan && (
          <Button variant="ghost" icon={Plus} onClick={startPlanning} className="-my-2 -mr-2">
            {t('plan')}
          </Button>
        )
      }
    >
      {!data && <QueryFallback query={status} />}
      {data?.attempts.length === 0 && <p className="text-muted">{t('empty')}</p>}
      {data && data.attempts.length > 0 && (
        <ol className="flex flex-col gap-2.5">
          {data.attempts.map((attempt) => (
            <AttemptCard
              key={attempt.id}
              attempt={attempt}
              task={task}
              isNewest={data.attempts.find(({ contractId }) => contractId === attempt.contractId) === attempt}
            />
          ))}
        </ol>
      )}
      {data?.next && limit < limits.largestPage && (
        <Button variant="ghost" onClick={() => setLimit(limit + PAGE)} className="mt-2 w-full">
          {t('more')}
        </Button>
      )}
      {isPlanning && data && (
        <PlanDialog
          task={task}
          commands={data.agents}
          workspaces={data.workspaces}
          onClose={() => setPlanning(false)}
        />
      )}
    </Section>
  );
}
