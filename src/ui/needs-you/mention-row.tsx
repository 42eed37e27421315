import { AtSign, Check } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { Link } from '../kit/link';
import { useAction } from '../kit/use-action';
import { useMe } from '../shell/me';
import { showPanel } from '../task/shown-panel';
import { RowFrame, type RowProps } from './row-frame';

/** All of the reader's unread mentions in one task. */
export function MentionRow(row: RowProps) {
  const t = useTranslations('needsYou');
  const myId = useMe().data?.id;
  const { id: taskId, review } = row.task;
  const mentions = review.mentions.filter(({ personId }) => personId === myId);
  const dismiss = useAction(async () => {
    // One by one, so that a mention which arrives meanwhile stays unread.
    for (const { threadId } of mentions) await api.comments.readMentions.mutate({ taskId, threadId });
  });
  const latest = mentions.at(-1);
  if (!latest) return null;
  return (
    <RowFrame
      {...row}
      look={{ icon: AtSign, tone: 'accent' }}
      cause={t('cause.mention', { name: latest.by })}
      panel={latest.panel}
      place={{ thread: latest.threadId }}
      summary={mentions.map(({ threadId, panel, at, by, excerpt }) => (
        <Link
          key={`${threadId} ${at}`}
          href={`/tasks/${taskId}?thread=${threadId}`}
          onClick={() => showPanel(taskId, panel)}
          className="target flex items-center rounded-r-md border-l-2 px-2.5 py-0.5 hover:bg-wash"
        >
          <span className="wrap-anywhere line-clamp-3">
            {mentions.length > 1 && <span className="mr-1.5 font-medium">{by}</span>}
            {panel === 'changes' ? t('commentIn', { file: excerpt }) : excerpt}
          </span>
        </Link>
      ))}
      isForViewers
      actions={
        <Button icon={Check} busy={dismiss.busy} onClick={() => dismiss.run()}>
          {t('dismiss')}
        </Button>
      }
    />
  );
}
