import clsx from 'clsx';
import { Check, ChevronRight, History, Reply, RotateCcw, Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { CommentThread } from '@/domain/comment';
import { api, keyed } from '@/store/api';
import { Badge } from '../kit/badge';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { startWriting, useIsWriting } from './comment-draft';
import { CommentForm } from './comment-form';
import { CommentRow } from './comment-row';
import { useReadMention } from './use-read-mention';
import { useRereadThreads } from './use-threads';

interface ThreadCardProps {
  taskId: string;
  thread: CommentThread;
  /** Where it belongs, in words. */
  place: string;
  /** What it is about. Given if it does not stand right beneath that. */
  quote?: ReactNode;
  isOutdated?: boolean;
}

/** A thread on lines or on a plan. Once resolved, it folds to one line. */
export function ThreadCard({ taskId, thread, place, quote, isOutdated = false }: ThreadCardProps) {
  const t = useTranslations('comments');
  const { id, subject, comments, resolvedBy } = thread;
  const isResolved = resolvedBy !== null;
  const isReplying = useIsWriting(`reply ${id}`);
  const { element, isUnread } = useReadMention(taskId, id);
  const [isUnfolded, setIsUnfolded] = useState(false);
  if (isUnread && isResolved && !isUnfolded) setIsUnfolded(true);
  const isOpen = !isResolved || isUnfolded || isReplying;

  const heading = (
    <>
      <span className={clsx('min-w-0 flex-1 text-muted text-xs', isOpen ? 'wrap-anywhere' : 'truncate')}>
        {isOpen ? place : comments[0]?.text}
      </span>
      {isOutdated && isOpen && (
        <Badge icon={History} tone="warn">
          {t('outdated')}
        </Badge>
      )}
    </>
  );
  return (
    <article
      ref={element}
      aria-label={t('threadOn', { place })}
      data-thread={id}
      className="rounded-lg border bg-raised font-sans text-[13px]"
    >
      {isResolved ? (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setIsUnfolded(!isOpen)}
          className="target flex min-h-9 w-full items-center gap-2 rounded-lg px-2.5 py-1 text-left -outline-offset-2 hover:bg-wash"
        >
          <ChevronRight className={clsx('size-3.5 text-muted transition-transform', isOpen && 'rotate-90')} />
          {heading}
          <span title={t('resolvedBy', { name: resolvedBy })} className="flex shrink-0">
            <Badge icon={Check} tone="good">
              {t('resolved')}
            </Badge>
          </span>
        </button>
      ) : (
        (quote || isOutdated || (subject.kind === 'lines' && subject.lines.length > 1)) && (
          <header className="flex min-h-8 items-center gap-2 border-b px-3 py-1">{heading}</header>
        )
      )}
      {isOpen && quote}
      {isOpen && (
        <div className="flex flex-col gap-2.5 px-3 pt-2.5 pb-2.5">
          {comments.map((comment) => (
            <CommentRow key={comment.id} taskId={taskId} comment={comment} isForMembers={subject.kind === 'lines'} />
          ))}
          <ThreadActions taskId={taskId} thread={thread} onResolved={() => setIsUnfolded(false)} />
        </div>
      )}
    </article>
  );
}

function ThreadActions({
  taskId,
  thread,
  onResolved,
}: Pick<ThreadCardProps, 'taskId' | 'thread'> & { onResolved(): void }) {
  const t = useTranslations('comments');
  const { id: threadId, subject, resolvedBy, sentBy } = thread;
  const isResolved = resolvedBy !== null;
  const draft = `reply ${threadId}`;
  const isReplying = useIsWriting(draft);
  const reread = useRereadThreads(taskId);
  const resolve = useAction(async () => {
    await api.comments.resolve.mutate(keyed({ taskId, threadId, isResolved: !isResolved }));
    await reread();
    onResolved();
  });
  if (!useHasRole('member')) return null;
  if (isReplying) {
    return (
      <CommentForm
        taskId={taskId}
        draft={draft}
        label={t('reply')}
        submitLabel={t('postReply')}
        isForMembers={subject.kind === 'lines'}
        onSubmit={(text, requestKey) => api.comments.reply.mutate({ taskId, threadId, text, requestKey })}
      />
    );
  }
  return (
    <div className="-mx-1.5 -mb-1.5 flex flex-wrap items-center">
      <Button variant="ghost" icon={Reply} onClick={() => startWriting(draft)} className="px-2!">
        {t('reply')}
      </Button>
      <Button
        key={String(isResolved)}
        variant="ghost"
        icon={isResolved ? RotateCcw : Check}
        busy={resolve.busy}
        onClick={() => resolve.run()}
        className="px-2!"
      >
        {t(isResolved ? 'reopen' : 'resolve')}
      </Button>
      {sentBy !== null && (
        <span title={t('sentBy', { name: sentBy })} className="mr-1.5 ml-auto flex">
          <Badge icon={Send} tone="accent">
            {t('sent')}
          </Badge>
        </span>
      )}
    </div>
  );
}
