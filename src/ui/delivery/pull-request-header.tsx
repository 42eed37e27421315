import {
  CircleCheck,
  CircleDashed,
  CircleX,
  Hourglass,
  MessageSquare,
  RefreshCw,
  Shield,
  ShieldAlert,
  ShieldCheck,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { PullRequestSummary } from '@/domain/pull-request';
import type { Task } from '@/domain/task';
import type { TaskDelivery } from '@/domain/task-delivery';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { type Look, StatusIcon } from '../kit/badge';
import { IconButton } from '../kit/button';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { MarkBadge } from '../task/delivery-badges';

const statusLooks = {
  none: { icon: Shield, tone: 'neutral' },
  pending: { icon: Shield, tone: 'neutral' },
  success: { icon: ShieldCheck, tone: 'good' },
  failure: { icon: ShieldAlert, tone: 'bad' },
} satisfies Record<string, Look>;

const ciLooks = {
  none: { icon: CircleDashed, tone: 'neutral' },
  pending: { icon: Hourglass, tone: 'neutral' },
  passed: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleX, tone: 'bad' },
} satisfies Record<string, Look>;

const reviewLooks = {
  none: { icon: CircleDashed, tone: 'neutral' },
  approved: { icon: CircleCheck, tone: 'good' },
  changes_requested: { icon: MessageSquare, tone: 'warn' },
} satisfies Record<string, Look>;

interface PullRequestHeaderProps {
  task: Task;
  delivery: TaskDelivery;
  pull: PullRequestSummary;
  repositoryName: string | null;
  mayRefresh: boolean;
}

export function PullRequestHeader({ task, delivery, pull, repositoryName, mayRefresh }: PullRequestHeaderProps) {
  const t = useTranslations('pullRequest');
  const { number, title, url, state, isDraft, ci, review } = pull;
  const { repositoryId } = delivery;
  const refresh = useAction(async () => {
    const fresh = await api.pullRequests.refresh.mutate(keyed({ taskId: task.id, repositoryId }));
    rememberTasks([fresh]);
    const problem = fresh.delivery.find((each) => each.repositoryId === repositoryId)?.pullRequest?.problem;
    if (problem) toast.error(problem, { id: 'refresh' });
    else toast.success(t('refreshed', { number }), { id: 'refresh' });
  });
  const status = pull.status ?? 'none';
  const facts = [
    { look: statusLooks[status], word: t(`status.${status}`) },
    { look: ciLooks[ci], word: t(`ci.${ci}`) },
    { look: reviewLooks[review], word: t(`review.${review}`) },
  ];
  return (
    <header className="flex flex-col bg-canvas py-1 pr-1 pl-3">
      <div className="flex min-h-8 items-center gap-2">
        <MarkBadge mark={{ name: state === 'open' && isDraft ? 'draft' : state }} />
        <h2 className="flex min-w-0 flex-1 font-medium">
          <a
            href={url}
            target="_blank"
            rel="noreferrer"
            title={title}
            className="target flex min-w-0 items-center gap-1.5 underline-offset-2 hover:underline"
          >
            <span className="truncate">{title}</span>{' '}
            <span className="max-w-32 shrink-0 truncate font-normal text-accent">{`${repositoryName ?? ''}#${number}`}</span>
          </a>
        </h2>
        {mayRefresh && state !== 'merged' && (
          <IconButton icon={RefreshCw} label={t('refresh')} busy={refresh.busy} onClick={() => refresh.run()} />
        )}
      </div>
      {state === 'open' && (
        <ul className="flex flex-wrap gap-x-4 gap-y-1 pt-0.5 pr-2 pb-1.5 text-xs">
          {facts.map(({ look, word }) => (
            <li key={word} className="flex items-center gap-1">
              <StatusIcon {...look} className="size-3.5" />
              <span className={look.tone === 'neutral' ? 'text-muted' : undefined}>{word}</span>
            </li>
          ))}
        </ul>
      )}
    </header>
  );
}
