import { ArrowDown, Send } from 'lucide-react';
import { useRef } from 'react';
import { useTranslations } from 'use-intl';
import type { ReviewThread } from '@/domain/review-thread';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import type { DiffScope } from '../changes/changed-file';
import type { ChangeGroup } from '../changes/use-changes';
import { Button, IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { RetryButton } from '../kit/on-demand';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { ThreadCard } from './thread-card';
import { usePlacedThreads } from './use-placed-threads';
import { useChosenThreads, useThreads } from './use-threads';

export interface ThreadsProps {
  task: Task;
  scope: DiffScope;
  changes: ChangeGroup[];
}

/** The bar that counts and sends threads, which stays in view, and the threads that have no line in the diff. */
export default function ThreadsSection({ task, scope, changes }: ThreadsProps) {
  const t = useTranslations('threads');
  const query = useThreads(task);
  const threads = query.data ?? [];
  const listed = usePlacedThreads(task, scope, changes, threads);
  if (query.error) {
    return (
      <section aria-label={t('title')} className="flex flex-col items-start gap-2 px-3 pt-3">
        <h2 className="pl-1 font-medium">{t('title')}</h2>
        <ErrorNote error={query.error} />
        <RetryButton retry={query.refetch} />
      </section>
    );
  }
  if (threads.length === 0) return null;
  return (
    <>
      <ThreadsBar taskId={task.id} threads={threads} />
      {listed.length > 0 && (
        <section aria-label={t('listed')} className="flex flex-col gap-2 px-3 pt-3">
          {listed.map((thread) => (
            <ThreadCard key={thread.id} task={task} thread={thread} />
          ))}
        </section>
      )}
    </>
  );
}

/** Each press scrolls to another unresolved thread, in the order in which they stand. */
function NextThreadButton() {
  const t = useTranslations('threads');
  const presses = useRef(0);
  function showNext() {
    const cards = document.querySelectorAll('article[data-resolved=false]');
    cards[presses.current++ % cards.length]?.scrollIntoView({ block: 'center' });
  }
  return <IconButton icon={ArrowDown} label={t('next')} onClick={showNext} />;
}

function ThreadsBar({ taskId, threads }: { taskId: string; threads: ReviewThread[] }) {
  const t = useTranslations('threads');
  const { fields, edit, clear, requestKey } = useChosenThreads(taskId);
  const sendable = threads.filter(({ comments }) => comments.length > 0);
  const unresolved = sendable.filter(({ isResolved }) => !isResolved);
  const unsent = unresolved.filter(({ sent }) => !sent).map(({ id }) => id);
  const threadIds = sendable.map(({ id }) => id).filter((id) => fields.threadIds.includes(id));
  const sendOnce = useSendOnce(`threads ${taskId}`);
  const send = useAction(async () => {
    await sendOnce((key) => api.feedback.send.mutate({ taskId, threadIds, requestKey: key }));
    clear(requestKey);
    toast.success(t('sentToast'));
  });
  return (
    <section
      aria-label={t('title')}
      data-pinned
      className="sticky top-0 z-10 flex min-h-11 shrink-0 items-center gap-1 border-b bg-surface pr-2 pl-4"
    >
      <h2 className="truncate font-medium">{t('unresolved', { count: unresolved.length })}</h2>
      {unresolved.length > 0 && <NextThreadButton />}
      <span className="flex-1" />
      {threadIds.length > 0 ? (
        <Button key="send" variant="primary" icon={Send} busy={send.busy} onClick={() => send.run()}>
          {t('send', { count: threadIds.length })}
        </Button>
      ) : (
        unsent.length > 0 && (
          <Button key="choose" onClick={() => edit({ threadIds: unsent })}>
            {t('chooseUnsent', { count: unsent.length })}
          </Button>
        )
      )}
    </section>
  );
}
