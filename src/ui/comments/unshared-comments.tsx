import { useTranslations } from 'use-intl';
import { type DiffRow, LOOSE_FILES } from '@/domain/diff';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { runOfRows } from './line-threads';

/** Release 0.1.0 kept comments in the browser until they were sent to the agent. */
const noComments = { comments: [] as { repository: string; path: string; row: DiffRow; text: string }[] };

/** Offers to store those as threads. */
export default function UnsharedComments({ task }: { task: Task }) {
  const t = useTranslations('comments.unshared');
  const { fields, clear, requestKey } = useDraft(`review ${task.id}`, noComments);
  const share = useAction(async () => {
    for (const [index, { repository, path, row, text }] of fields.comments.entries()) {
      const repositoryId = task.repositories.find(({ name }) => name === repository)?.id ?? LOOSE_FILES;
      const subject = { kind: 'lines', repositoryId, path, ...runOfRows([row]) } as const;
      await api.comments.start.mutate({ taskId: task.id, subject, text, requestKey: `${requestKey}.${index}` });
    }
    clear(requestKey);
  });
  if (fields.comments.length === 0) return null;
  return (
    <div className="flex shrink-0 items-center gap-2 border-t p-2 pl-4">
      <span className="flex-1 text-muted text-xs">{t('hint', { count: fields.comments.length })}</span>
      <Button busy={share.busy} onClick={() => share.run()}>
        {t('share')}
      </Button>
    </div>
  );
}
