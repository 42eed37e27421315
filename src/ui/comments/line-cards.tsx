import { useTranslations } from 'use-intl';
import { lineRange } from '@/domain/comment';
import { api } from '@/store/api';
import { CommentForm } from './comment-form';
import type { LineRun, LineThread } from './line-threads';
import { QuotedLines } from './quote';
import { ThreadCard } from './thread-card';

export const placeOfLines = (path: string, { start, lines }: LineRun) => `${path}:${lineRange(start, lines.length)}`;

interface LineCardsProps {
  taskId: string;
  threads: LineThread[];
  /** A comment that is being written. */
  writing?: { draft: string; repositoryId: string; path: string; run: LineRun };
  /** They do not stand beneath their lines, and so quote them. */
  quotes: boolean;
}

/** Threads on lines, and the form for a new one. */
export default function LineCards({ taskId, threads, writing, quotes }: LineCardsProps) {
  return (
    <div className="flex flex-col gap-2 border-y bg-canvas p-2 font-sans text-[13px] first:border-t-0">
      {threads.map((each) => (
        <ThreadCard
          key={each.thread.id}
          taskId={taskId}
          thread={each.thread}
          place={placeOfLines(each.path, each)}
          quote={quotes && <QuotedLines subject={each} />}
          isOutdated={each.isOutdated}
        />
      ))}
      {writing && <NewThread taskId={taskId} {...writing} quotes={quotes} />}
    </div>
  );
}

type NewThreadProps = Pick<LineCardsProps, 'taskId' | 'quotes'> & NonNullable<LineCardsProps['writing']>;

function NewThread({ taskId, draft, repositoryId, path, run, quotes }: NewThreadProps) {
  const t = useTranslations('comments');
  const subject = { kind: 'lines', repositoryId, path, ...run } as const;
  const label = t('onLines', { count: run.lines.length, start: run.start, end: run.start + run.lines.length - 1 });
  return (
    <div className="flex flex-col gap-1.5">
      <p className="px-1 text-muted text-xs">{label}</p>
      {quotes && <QuotedLines subject={run} />}
      <CommentForm
        isForMembers
        taskId={taskId}
        draft={draft}
        label={t('label')}
        submitLabel={t('add')}
        onSubmit={(text, requestKey) => api.comments.start.mutate({ taskId, subject, text, requestKey })}
      />
    </div>
  );
}
