import { Suspense } from 'react';
import type { CommentThread } from '@/domain/comment';
import type { Task } from '@/domain/task';
import { RetryButton, smallOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';
import { useThreads } from './use-threads';

const ChatThreads = smallOnDemand(() => withScreenMessages(import('./chat-threads')));

/**
 * Gives a function that renders what people said from one time up to another, either of which can be left out. Notes
 * belong to the task, so every chat of it shows them. While a plan waits, the threads on it stand in its card.
 */
export function useChatThreads(task: Task, { isPlanOpen = false } = {}) {
  const { threads, error, retry } = useThreads(task.id);
  const isInChat = ({ subject }: CommentThread) =>
    subject.kind === 'plan' ? subject.source === 'chat' && !isPlanOpen : subject.kind !== 'lines';
  const inChat = threads.filter(isInChat);
  return function between(from?: string, until?: string) {
    if (error && !until) return <RetryButton retry={retry} />;
    const said = inChat.filter(({ createdAt }) => (!from || createdAt >= from) && (!until || createdAt < until));
    return <Suspense>{said.length > 0 && <ChatThreads task={task} threads={said} />}</Suspense>;
  };
}
