import { CircleAlert } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { AttentionKind, AttentionPage } from '@/domain/attention';
import { isBusy } from '@/domain/task';
import { limitWaitOf } from '@/domain/usage-limit';
import { type Look, StatusIcon } from '../kit/badge';
import { TimeAgo } from '../kit/time-ago';
import { useHasRole } from '../shell/me';
import { TaskStatusBadge } from '../task/task-status';
import { useTask } from '../task/use-task';
import { verdictLooks } from '../task/verdict-badge';
import { LimitLine } from '../usage-limits/limit-line';
import { AttentionActions, isAboutProof } from './attention-actions';
import { TaskLink } from './task-link';

export const attentionLooks: Record<AttentionKind, Look> = {
  // It may have failed, or only been unable to run. Each row says which.
  failed_check: { ...verdictLooks.finding, tone: 'warn' },
  failed_step: { icon: CircleAlert, tone: 'bad' },
  blocker: verdictLooks.blocked,
};

export function AttentionRow({ item }: { item: AttentionPage['items'][number] }) {
  const t = useTranslations('needsYou');
  const axes = useTranslations('axes');
  const { kind, summary, next_step: step, owner } = item.attention;
  const { task } = useTask(item.task_id);
  const title = task?.title ?? item.title;
  const mayAct = useHasRole('member');
  const verdict = task && isAboutProof(task, kind) ? task.verdict : null;
  const limitWait = kind === 'failed_step' && task?.failure?.of === 'chat' && limitWaitOf(task)?.wait;
  return (
    <article aria-label={title} className="flex gap-x-4 gap-y-2.5 px-4 py-3 max-md:flex-col md:items-center">
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-1.5 text-muted text-xs pointer-coarse:-mb-2">
          <StatusIcon {...(verdict ? verdictLooks[verdict] : attentionLooks[kind])} className="size-3.5" />
          {verdict ? axes(`verdicts.${verdict}`) : t(`kind.${kind}`)} · <TimeAgo at={item.since} />
        </p>
        <TaskLink taskId={item.task_id} panel={task?.proof.findings ? 'proof' : 'chat'} title={title} />
        {limitWait ? (
          <LimitLine wait={limitWait} />
        ) : (
          <p className="wrap-anywhere line-clamp-3 text-muted pointer-coarse:-mt-2">{summary}</p>
        )}
        {step && owner && <p className="wrap-anywhere mt-1 line-clamp-3">{t('nextStep', { step, owner })}</p>}
      </div>
      <div className="flex shrink-0 flex-wrap gap-2 empty:hidden max-md:[&>button]:grow">
        {task &&
          (isBusy(task) ? <TaskStatusBadge task={task} /> : mayAct && <AttentionActions task={task} kind={kind} />)}
      </div>
    </article>
  );
}
