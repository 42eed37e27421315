import type { UnreadMention } from '@/domain/task-review';
import { useRuntime } from '@/store/runtime-store';
import { useMe } from '../shell/me';

/** The first of the reader's unread mentions in a task that is in that thread, or in that panel. */
export function useUnreadMention(taskId: string, where: { threadId: string } | Pick<UnreadMention, 'panel'>) {
  const myId = useMe().data?.id;
  const isThere = ({ threadId, panel }: UnreadMention) =>
    'panel' in where ? panel === where.panel : threadId === where.threadId;
  return useRuntime(({ project }) =>
    project.tasks[taskId]?.review.mentions.find((mention) => mention.personId === myId && isThere(mention)),
  );
}
