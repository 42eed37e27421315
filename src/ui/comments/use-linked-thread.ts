import { useSearchParams } from 'next/navigation';
import { useEffect } from 'react';
import { showPanel } from '../task/shown-panel';
import { useUnreadMention } from './use-unread-mention';

/** The thread that a notification or a row of the inbox led to. */
export const useLinkedThreadId = () => useSearchParams().get('thread');

/** Opens the panel in which that thread stands. */
export function useShowLinkedThread(taskId: string) {
  const panel = useUnreadMention(taskId, { threadId: useLinkedThreadId() ?? '' })?.panel;
  useEffect(() => {
    if (panel) showPanel(taskId, panel);
  }, [taskId, panel]);
}
