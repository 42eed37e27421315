import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import type { OpenRequest } from '@/domain/attention';
import { isKind } from '@/domain/message';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { ChatContext } from '../chat/chat-context';
import { FormRequest } from '../chat/form';
import { PermissionRequest } from '../chat/permission';
import { OpenQuestion } from '../chat/question';
import { TimeAgo } from '../kit/time-ago';
import { TaskLink } from './task-link';

export function useOpenRequests() {
  // The number of tasks is part of the version, because the store may first hear of a task only when its request
  // closes.
  const version = useRuntime(({ project }) => {
    const tasks = Object.values(project.tasks);
    const asking = tasks.filter((task) => task?.sessions.some((session) => session.asking));
    return [project.epoch, tasks.length, ...asking.map((task) => `${task?.id} ${task?.revision}`)].join();
  });
  return useQuery({
    queryKey: ['requests', version],
    queryFn: () => api.attention.requests.query(),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function OpenRequests({ requests, onAnswered }: { requests: OpenRequest[]; onAnswered(): Promise<unknown> }) {
  const t = useTranslations('needsYou');
  if (requests.length === 0) return null;
  return (
    <section aria-label={t('requests')} className="flex flex-col gap-2">
      <h2 className="font-semibold text-base">{t('requests')}</h2>
      {requests.map(({ taskId, sessionId, title, agentName, message }) => (
        <article key={message.id} aria-label={title}>
          <header className="flex items-center justify-between gap-3 pointer-coarse:-mb-2">
            <TaskLink taskId={taskId} sessionId={sessionId} panel="chat" title={title} />
            <span className="max-w-1/2 shrink-0 truncate text-muted text-xs">
              {agentName} · <TimeAgo at={message.createdAt} />
            </span>
          </header>
          <ChatContext value={{ taskId, sessionId }}>
            {isKind(message, 'permission') && <PermissionRequest request={message} onAnswered={onAnswered} />}
            {isKind(message, 'question') && <OpenQuestion question={message} onAnswered={onAnswered} />}
            {isKind(message, 'form') && <FormRequest form={message} onAnswered={onAnswered} />}
          </ChatContext>
        </article>
      ))}
    </section>
  );
}
