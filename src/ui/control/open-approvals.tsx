import { keepPreviousData, useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { ErrorNote } from '../kit/feedback';
import { ApprovalLine } from './approval-line';
import { AttemptActions } from './attempt-actions';
import { AttemptTerms } from './attempt-terms';
import { Budgets } from './budgets';

/** Changes whenever the open approvals do, even if one closes as another opens. */
const useApprovalsVersion = () =>
  useRuntime(({ project: { epoch, openApprovals, tasks } }) => {
    const waiting = Object.values(tasks).filter((task) => task?.control === 'awaiting_approval');
    return openApprovals > 0
      ? [epoch, openApprovals, ...waiting.map((task) => `${task?.id} ${task?.revision}`)].join()
      : null;
  });

export default function OpenApprovals() {
  const t = useTranslations('contracts');
  const version = useApprovalsVersion();
  const { data = [], error } = useQuery({
    queryKey: ['control', 'approvals', version],
    queryFn: () => api.control.openApprovals.query(),
    enabled: version !== null,
    placeholderData: version === null ? undefined : keepPreviousData,
    gcTime: 0,
  });
  if (data.length === 0) return <ErrorNote error={error} />;
  return (
    <section className="flex flex-col gap-2">
      <h2 className="font-semibold text-base">{t('approvals')}</h2>
      <ul aria-label={t('approvals')} className="flex flex-col gap-2.5">
        {data.map((attempt) => (
          <li
            key={attempt.id}
            aria-label={attempt.taskTitle}
            className="flex flex-col gap-2.5 rounded-xl border bg-raised p-3 shadow-card"
          >
            <Link
              href={`/tasks/${attempt.taskId}`}
              prefetch={false}
              className="target flex min-w-0 items-center font-medium pointer-coarse:-my-2.5 hover:underline"
            >
              <span className="truncate">{attempt.taskTitle}</span>
            </Link>
            <AttemptTerms attempt={attempt} namesAgent />
            <Budgets attempt={attempt} />
            <ApprovalLine attempt={attempt} />
            <AttemptActions attempt={attempt} />
          </li>
        ))}
      </ul>
    </section>
  );
}
