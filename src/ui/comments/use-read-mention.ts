import { useEffect, useRef } from 'react';
import type { UnreadMention } from '@/domain/task-review';
import { api } from '@/store/api';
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

/** A mention leaves the reader's inbox once its thread has been on their screen. Put the ref on that thread. */
export function useReadMention(taskId: string, threadId: string) {
  const element = useRef<HTMLElement>(null);
  const mentionedAt = useUnreadMention(taskId, { threadId })?.at;
  useEffect(() => {
    if (!mentionedAt || !element.current) return;
    let isInView = false;
    function readIfSeen() {
      if (!isInView || document.hidden) return;
      // If this fails, the mention stays in the inbox, where it can be dismissed.
      api.comments.readMentions.mutate({ taskId, threadId }).catch(() => {});
    }
    const observer = new IntersectionObserver((entries) => {
      isInView = entries.at(-1)?.isIntersecting ?? false;
      readIfSeen();
    });
    observer.observe(element.current);
    document.addEventListener('visibilitychange', readIfSeen);
    return () => {
      observer.disconnect();
      document.removeEventListener('visibilitychange', readIfSeen);
    };
  }, [mentionedAt, taskId, threadId]);
  return { element, isUnread: mentionedAt !== undefined };
}
