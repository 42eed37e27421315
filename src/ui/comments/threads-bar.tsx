import clsx from 'clsx';
import { ChevronUp } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { RetryButton } from '../kit/on-demand';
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

  // Whoever arrives with an unread mention came for that thread.
  const [wantedId] = useState(useUnreadMention(task.id, { panel: 'changes' })?.threadId);
  const [isListed, setIsListed] = useState(wantedId !== undefined);
  const list = useRef<HTMLDivElement>(null);
  const hasThreads = placed.length > 0;
  useEffect(() => {
    if (hasThreads) list.current?.querySelector(`[data-thread="${wantedId}"]`)?.scrollIntoView({ block: 'nearest' });
  }, [hasThreads, wantedId]);

  if (error) {
    return (
      <div className="flex shrink-0 items-center justify-between gap-2 border-t p-2">
        <ErrorNote error={error} />
        <RetryButton retry={retry} />
      </div>
    );
  }
  if (!hasThreads) return null;
  const offered = open.map((each) => ({ thread: each.thread, place: placeOfLines(each.path, each) }));
  return (
    <section aria-label={t('title')} className="flex max-h-[70%] shrink-0 flex-col border-t">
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
