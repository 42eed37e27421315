import clsx from 'clsx';
import { AtSign, ChevronUp } from 'lucide-react';
import { useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { RetryButton } from '../kit/on-demand';
import { reveal } from '../kit/reveal';
import LineCards, { placeOfLines } from './line-cards';
import { SendThreadsButton, useAskedChanges } from './send-threads';
import { usePlacedThreads } from './use-placed-threads';
import { useThreads } from './use-threads';
import { useUnreadMention } from './use-unread-mention';

/** Counts the threads on lines, lists them all, those of files that are not on screen too, and sends them. */
export default function ThreadsBar({ task }: { task: Task }) {
  const t = useTranslations('comments');
  const { threads, error, retry } = useThreads(task.id);
  const placed = usePlacedThreads(task, threads);
  const askedChanges = useAskedChanges(task, threads);
  const open = placed.filter(({ thread }) => thread.resolvedBy === null);
  const resolved = placed.filter(({ thread }) => thread.resolvedBy !== null);

  const mention = useUnreadMention(task.id, { panel: 'changes' });
  const [isListed, setIsListed] = useState(false);
  const list = useRef<HTMLDivElement>(null);

  /** In the list, because its file may be closed or not among those on screen. */
  function show(threadId: string) {
    flushSync(() => setIsListed(true));
    reveal(list.current?.querySelector(`[data-thread="${threadId}"]`) ?? null);
  }

  if (error) {
    return (
      <div className="flex shrink-0 items-center justify-between gap-2 border-t p-2">
        <ErrorNote error={error} />
        <RetryButton retry={retry} />
      </div>
    );
  }
  if (placed.length === 0) return null;
  const offered = open.map((each) => ({ thread: each.thread, place: placeOfLines(each.path, each) }));
  return (
    <section aria-label={t('title')} className="flex max-h-[70%] shrink-0 flex-col border-t">
      {mention && (
        <button
          type="button"
          onClick={() => show(mention.threadId)}
          className="target flex shrink-0 items-center gap-2 border-b bg-accent-wash px-4 py-1.5 text-left -outline-offset-2"
        >
          <AtSign className="size-3.5 text-accent" />
          <span className="truncate">{t('mentioned', { name: mention.by, file: mention.excerpt })}</span>
        </button>
      )}
      <div className="flex items-center justify-between gap-2 px-2 py-1.5">
        <Button variant="ghost" aria-expanded={isListed} onClick={() => setIsListed(!isListed)} className="px-2!">
          <ChevronUp className={clsx('transition-transform', isListed && 'rotate-180')} />
          {t('count', { count: open.length })}
        </Button>
        {!task.archived && <SendThreadsButton taskId={task.id} offered={[...askedChanges, ...offered]} />}
      </div>
      {isListed && (
        <div ref={list} className="overflow-y-auto border-t">
          <LineCards quotes taskId={task.id} threads={[...open, ...resolved]} />
        </div>
      )}
    </section>
  );
}
