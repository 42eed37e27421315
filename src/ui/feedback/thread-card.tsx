import clsx from 'clsx';
import { Check, ChevronRight, History, Send } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { ReviewThread, ThreadComment } from '@/domain/review-thread';
import type { Task } from '@/domain/task';
import { Badge } from '../kit/badge';
import { Checkbox } from '../kit/checkbox';
import { FoldedText } from '../kit/folded-text';
import { TimeAgo } from '../kit/time-ago';
import { OwedReply } from './owed-reply';
import { ReplyForm, useReplyDraft } from './reply-form';
import { useChosenThreads } from './use-threads';

const SHOWN_HUNK_LINES = 4;
const washes: Partial<Record<string, string>> = { '+': 'bg-good-wash', '-': 'bg-bad-wash' };

interface ThreadCardProps {
  task: Task;
  thread: ReviewThread;
  /** It stands in the diff, so it need not say where it belongs. */
  isAtLine?: boolean;
}

/** What a forge gives is shown as it was typed, so no HTML runs and no image is fetched. */
export function ThreadCard({ task, thread, isAtLine = false }: ThreadCardProps) {
  const t = useTranslations('threads');
  const { id, isResolved, isOutdated, hunk, comments, replies, sent } = thread;
  const { fields, edit } = useChosenThreads(task.id);
  const isChosen = fields.threadIds.includes(id);
  const hasDraft = useReplyDraft(id).fields.text !== '';
  const [choice, setChoice] = useState<boolean | null>(null);
  const isOpen = !isResolved || (choice ?? (isChosen || hasDraft || replies.length > 0));
  const place = usePlace(task, thread);
  const choose = (isOn: boolean) =>
    edit(({ threadIds }) => ({ threadIds: isOn ? [...threadIds, id] : threadIds.filter((other) => other !== id) }));

  const heading = (
    <>
      <span
        className={clsx('wrap-anywhere min-w-0 flex-1 text-muted text-xs', !isAtLine && thread.file && 'font-mono')}
      >
        {isAtLine ? comments[0]?.author : place}
      </span>
      {isOutdated && (
        <Badge icon={History} tone="warn">
          {t('outdated')}
        </Badge>
      )}
    </>
  );
  return (
    <article
      aria-label={place}
      data-resolved={isResolved}
      className={clsx(
        'scroll-mt-28 divide-y overflow-hidden rounded-lg border bg-raised text-[13px]',
        isChosen && 'border-accent',
      )}
    >
      {isResolved ? (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setChoice(!isOpen)}
          className="target flex min-h-9 w-full items-center gap-2 px-2.5 py-1 text-left -outline-offset-2 hover:bg-wash"
        >
          <ChevronRight className={clsx('size-3.5 text-muted transition-transform', isOpen && 'rotate-90')} />
          {heading}
          <Badge icon={Check} tone="good">
            {t('resolved')}
          </Badge>
        </button>
      ) : (
        !isAtLine && <header className="flex min-h-8 items-center gap-2 px-3 py-1">{heading}</header>
      )}
      {isOpen && !isAtLine && hunk && <Hunk text={hunk} />}
      {isOpen && (
        <div className="flex flex-col gap-2.5 px-3 pt-2.5 pb-1.5">
          {comments.length === 0 && <p className="text-muted">{t('deleted')}</p>}
          {comments.map((comment) => (
            <Comment key={comment.id} comment={comment} />
          ))}
          {replies.map((reply) => (
            <OwedReply key={reply.id} taskId={task.id} threadId={id} reply={reply} />
          ))}
          <ReplyForm taskId={task.id} thread={thread}>
            {comments.length > 0 && <Checkbox label={t('choose')} checked={isChosen} onChange={choose} />}
            {sent && (
              <span title={t('sentBy', { name: sent.by })} className="flex">
                <Badge icon={Send} tone="accent">
                  {t('sent')}
                </Badge>
              </span>
            )}
          </ReplyForm>
        </div>
      )}
    </article>
  );
}

/** It names the repository if the task has several, and the pull request if that is an earlier one. */
function usePlace({ delivery }: Task, { repositoryId, number, file, line }: ReviewThread) {
  const t = useTranslations('threads');
  const own = delivery.find((each) => each.repositoryId === repositoryId);
  const inPullRequest = file === null ? t('whole') : [file, line].filter(Boolean).join(':');
  const parts = [delivery.length > 1 && own?.repository, own?.pullRequest?.number !== number && `#${number}`];
  return [...parts, inPullRequest].filter(Boolean).join(' · ');
}

function Hunk({ text }: { text: string }) {
  const lines = text.split('\n').filter((line) => /^[ +-]/.test(line));
  return (
    <div className="font-mono text-xs/5">
      {lines.slice(-SHOWN_HUNK_LINES).map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines can be alike, and they hold no state
        <p key={index} className={clsx('wrap-anywhere whitespace-pre-wrap px-3', washes[line.charAt(0)])}>
          {line}
        </p>
      ))}
    </div>
  );
}

function Comment({ comment: { author, text, url, createdAt } }: { comment: ThreadComment }) {
  const t = useTranslations('threads');
  const time = <TimeAgo at={createdAt} />;
  return (
    <div>
      <p className="wrap-anywhere text-muted text-xs">
        <span className="font-medium text-ink">{author}</span> ·{' '}
        {url ? (
          <a href={url} target="_blank" rel="noreferrer" title={t('open')} className="underline underline-offset-2">
            {time}
          </a>
        ) : (
          time
        )}
      </p>
      <FoldedText text={text} maxLines={10} />
    </div>
  );
}
