import { useCallback, useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Session } from '@/domain/session';
import type { Task } from '@/domain/task';
import { useChat } from '../chat/chat-context';
import { Transcript } from '../chat/transcript';
import { QueryFallback } from '../kit/feedback';
import { toast } from '../kit/toast';
import { useMe } from '../shell/me';
import { FoundMessage } from './found-message';
import { useMessagesAround } from './use-messages-around';

interface FoundTranscriptProps {
  session: Session;
  task: Task;
  position: number;
  query: string;
  /** Shows the chat's end instead. */
  onLeave(): void;
}

function useLastOwnMessageId() {
  const name = useMe().data?.name;
  return useChat(({ queue, messages }) => {
    const queued = queue.findLast(({ author }) => author === name);
    return (queued ?? messages.findLast(({ body }) => body.kind === 'user' && body.author === name))?.id;
  });
}

/** A chat, opened at one of its messages. */
export default function FoundTranscript({ session, task, position, query, onLeave }: FoundTranscriptProps) {
  const t = useTranslations('search');
  const { first, ...around } = useMessagesAround(position);
  const [isHeld, setIsHeld] = useState(true);
  const release = useCallback(() => setIsHeld(false), []);

  // Whoever writes a message wants to see the answer.
  const lastOwnId = useLastOwnMessageId();
  const [lastOwnIdAtFirst] = useState(lastOwnId);
  const hasWritten = lastOwnId !== undefined && lastOwnId !== lastOwnIdAtFirst;
  useEffect(() => {
    if (hasWritten) onLeave();
  }, [hasWritten, onLeave]);

  const isMissing = first.data?.every((message) => message.position !== position);
  useEffect(() => {
    if (!isMissing) return;
    toast.info(t('noSuchMessage'), { id: 'no such message' });
    onLeave();
  }, [isMissing, onLeave, t]);

  if (!first.data || isMissing) return <QueryFallback query={first} />;
  return (
    <Transcript
      session={session}
      task={task}
      found={{
        ...around,
        position,
        isHeld,
        leave: onLeave,
        mark: (row) => (
          <FoundMessage query={query} isHeld={isHeld} onReaderMoved={release}>
            {row}
          </FoundMessage>
        ),
      }}
    />
  );
}
