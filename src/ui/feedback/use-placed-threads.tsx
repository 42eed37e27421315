import { useQueries } from '@tanstack/react-query';
import { MessageSquare } from 'lucide-react';
import { useLayoutEffect } from 'react';
import { useTranslations } from 'use-intl';
import { type DiffRow, numberLines, rowKey } from '@/domain/diff';
import { type ReviewThread, rowOfThread } from '@/domain/review-thread';
import type { Task } from '@/domain/task';
import type { DiffScope } from '../changes/changed-file';
import { fileChangeQuery } from '../changes/file-change-query';
import { type FileThreads, fileKey, useFileThreads } from '../changes/file-threads';
import type { ChangeGroup } from '../changes/use-changes';
import { ThreadCard } from './thread-card';

interface Placed {
  thread: ReviewThread;
  row: DiffRow;
}

/** Puts each thread at its line, where the diff has that, and returns the others. Those of a diff that is loading wait. */
export function usePlacedThreads(task: Task, scope: DiffScope, changes: ChangeGroup[], threads: ReviewThread[]) {
  const files = changes.flatMap(({ repositoryId, name, from, files: changed }) => {
    const pull = task.delivery.find((delivery) => delivery.repositoryId === repositoryId)?.pullRequest;
    const atLines = threads.filter(
      (thread) => thread.repositoryId === repositoryId && thread.number === pull?.number && !thread.isOutdated,
    );
    return changed
      .map((file) => ({
        repository: { id: repositoryId, name, from },
        file,
        filesDiffer: pull?.lacksWork ?? true,
        own: atLines.filter((thread) => thread.file === file.path),
      }))
      .filter(({ own }) => own.length > 0);
  });
  const diffs = useQueries({
    queries: files.map(({ repository, file }) => fileChangeQuery({ scope, repository, file })),
  });

  const inDiffs = new Set<ReviewThread>();
  const byFile: Record<string, FileThreads> = {};
  for (const [index, { repository, file, filesDiffer, own }] of files.entries()) {
    const { data: change, isLoading } = diffs[index] ?? {};
    const rows = change?.kind === 'text' ? change.diff.hunks.flatMap(numberLines) : [];
    const placed = own.flatMap((thread): Placed | [] => {
      const row = rowOfThread(thread, rows, { filesDiffer });
      return row ? { thread, row } : [];
    });
    for (const thread of isLoading ? own : placed.map((each) => each.thread)) inDiffs.add(thread);
    if (placed.length > 0) byFile[fileKey(repository.id, file.path)] = fileThreads(task, placed);
  }

  useLayoutEffect(() => useFileThreads.setState(byFile, true));
  useLayoutEffect(() => () => useFileThreads.setState({}, true), []);
  return threads.filter((thread) => !inDiffs.has(thread));
}

const fileThreads = (task: Task, placed: Placed[]): FileThreads => ({
  count: <ThreadCount count={placed.length} />,
  beneath(rows) {
    const here = placed.filter(({ row }) => rows.some((shown) => rowKey(shown) === rowKey(row)));
    if (here.length === 0) return null;
    return (
      <div className="flex flex-col gap-2 border-y bg-canvas p-2">
        {here.map(({ thread }) => (
          <ThreadCard key={thread.id} task={task} thread={thread} isAtLine />
        ))}
      </div>
    );
  },
});

function ThreadCount({ count }: { count: number }) {
  const t = useTranslations('threads');
  return (
    <span role="img" aria-label={t('count', { count })} className="flex items-center gap-1 text-accent tabular-nums">
      <MessageSquare className="size-3.5" />
      {count}
    </span>
  );
}
