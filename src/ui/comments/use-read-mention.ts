import { useEffect, useRef } from 'react';
import { api } from '@/store/api';
import { useLinkedThreadId } from './use-linked-thread';
import { useUnreadMention } from './use-unread-mention';

/** A mention leaves the reader's inbox once its thread has been on their screen. Put the ref on that thread. */
export function useReadMention(taskId: string, threadId: string) {
  const element = useRef<HTMLElement>(null);
  const mentionedAt = useUnreadMention(taskId, { threadId })?.at;
  const isLinked = useLinkedThreadId() === threadId;
  useEffect(() => {
    if (isLinked && mentionedAt) element.current?.scrollIntoView({ block: 'center' });
  }, [isLinked, mentionedAt]);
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
