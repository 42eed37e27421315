import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { StatusIcon } from '../kit/badge';
import { toneWash } from '../kit/tone';
import { verdictLooks } from '../task/verdict-badge';
import { useVerdictText } from './use-verdict-text';

/** The verdict, for someone who is about to deliver the work. */
export default function VerdictNote({ task }: { task: Task }) {
  const t = useTranslations('verdict');
  const { title, hint } = useVerdictText(task);
  const look = verdictLooks[task.verdict];
  // Reading a verified task makes the server look at its files again.
  useQuery({
    queryKey: ['verdict', task.id],
    queryFn: async () => {
      rememberTasks([await api.tasks.get.query({ taskId: task.id })]);
      return null;
    },
    gcTime: 0,
  });
  return (
    <section aria-label={t('label')} className={clsx('flex gap-2.5 rounded-lg px-3 py-2.5', toneWash[look.tone])}>
      <StatusIcon {...look} className="mt-0.5 pointer-coarse:mt-1" />
      <div aria-live="polite">
        <p className="font-medium">{title}</p>
        <p className="text-muted text-xs">{hint}</p>
      </div>
    </section>
  );
}
