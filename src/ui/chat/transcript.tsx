import { ArrowDown, MessageSquare } from 'lucide-react';
import { Fragment, type ReactNode, Suspense, useLayoutEffect, useRef } from 'react';
import { useTranslations } from 'use-intl';
import { Virtualizer } from 'virtua';
import { isKind, type Message } from '@/domain/message';
import type { Session } from '@/domain/session';
import type { Task } from '@/domain/task';
import { loadEarlierMessages } from '@/store/feeds';
import { useChatThreads } from '../comments/use-chat-threads';
import { Button } from '../kit/button';
import { EmptyState } from '../kit/feedback';
import { partOnDemand, smallOnDemand } from '../kit/on-demand';
import { useAction } from '../kit/use-action';
import { withReceiptMessages } from '../proof/receipt-messages';
import { Activity } from './activity';
import { useChat, useChatAddress } from './chat-context';
import { FormRequest } from './form';
import { MessageRow } from './message-row';
import { useFollowBottom } from './use-follow-bottom';
import { useTurnResults } from './use-turn-results';

const OpenQuestion = partOnDemand(async () => (await import('./question')).OpenQuestion);
const PermissionRequest = partOnDemand(async () => (await import('./permission')).PermissionRequest);

const LOAD_WITHIN_PX = 400;

const ResultCard = smallOnDemand(() => withReceiptMessages(import('../proof/result-card')));

/** The part of a chat around a message that a search led to. */
interface FoundPart {
  messages: Message[];
  position: number;
  /** It does not reach the chat's end yet. */
  hasLater: boolean;
  /** The reader has not moved from the message yet. */
  isHeld: boolean;
  mark(row: ReactNode): ReactNode;
  loadEarlier(): Promise<void>;
  loadLater(): Promise<void>;
  leave(): void;
}

export function Transcript({ session, task, found }: { session: Session; task: Task; found?: FoundPart }) {
  const t = useTranslations('chat');
  const { taskId, sessionId } = useChatAddress();
  const laterLabel = useTranslations('search')('later');
  const latest = useChat((chat) => chat.messages) ?? [];
  const messages = found?.messages ?? latest;
  const requests = useChat((chat) => chat.requests) ?? [];
  const isQueueEmpty = useChat((chat) => chat.queue.length === 0);
  const results = useTurnResults(task, sessionId);
  const threadsBetween = useChatThreads(task, { isPlanOpen: requests.some(({ body }) => 'plan' in body && body.plan) });
  const { scroller, content, isFollowing, jumpToBottom } = useFollowBottom({
    isPaused: Boolean(found?.isHeld || found?.hasLater),
  });
  const firstPosition = messages[0]?.position ?? 1;
  const earlier = useAction(() => found?.loadEarlier() ?? loadEarlierMessages(taskId, sessionId, firstPosition));
  const later = useAction(async () => found?.loadLater());

  // The virtualiser keeps the reader's place only if it is told that rows were added at the start.
  const renderedFirst = useRef(firstPosition);
  const wasPrepended = firstPosition < renderedFirst.current;
  useLayoutEffect(() => {
    renderedFirst.current = firstPosition;
  }, [firstPosition]);

  function loadIfNearEdge(offset: number) {
    if (found?.isHeld || !scroller.current) return;
    const below = scroller.current.scrollHeight - scroller.current.clientHeight - offset;
    if (below < LOAD_WITHIN_PX && found?.hasLater && !later.error) void later.run();
    if (offset < LOAD_WITHIN_PX && firstPosition > 1 && !isFollowing && !earlier.error) void earlier.run();
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        data-transcript
        role="log"
        aria-label={t('transcript')}
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus
        tabIndex={0}
        className="flex-1 overflow-y-auto overflow-x-hidden -outline-offset-2 [overflow-anchor:none]"
      >
        <div ref={content} className="mx-auto max-w-3xl px-4 pt-3 pb-2 md:px-5">
          {firstPosition > 1 && (
            <Button variant="ghost" busy={earlier.busy} onClick={() => earlier.run()} className="w-full">
              {t('earlier')}
            </Button>
          )}
          <Virtualizer
            scrollRef={scroller}
            data={messages}
            shift={wasPrepended}
            bufferSize={800}
            keepMounted={found?.isHeld ? [found.position - firstPosition] : undefined}
            onScroll={loadIfNearEdge}
          >
            {(message, index) => {
              const next = messages[index + 1];
              const result = results.find(({ position }) => position === message.position);
              const row = <MessageRow message={message} />;
              return (
                <div key={message.id}>
                  {message.position === 1 && threadsBetween(undefined, message.createdAt)}
                  {message.position === found?.position ? found.mark(row) : row}
                  <Suspense>{result && <ResultCard task={task} result={result} />}</Suspense>
                  {next && threadsBetween(message.createdAt, next.createdAt)}
                </div>
              );
            }}
          </Virtualizer>
          {found?.hasLater && (
            <Button variant="ghost" busy={later.busy} onClick={() => later.run()} className="mb-12 w-full">
              {laterLabel}
            </Button>
          )}
          {!found?.hasLater && threadsBetween(messages.at(-1)?.createdAt)}
          {!found?.hasLater &&
            requests.map((request) => (
              <Fragment key={request.id}>
                {isKind(request, 'permission') && <PermissionRequest request={request} />}
                {isKind(request, 'form') && <FormRequest form={request} />}
                {isKind(request, 'question') && <OpenQuestion question={request} />}
              </Fragment>
            ))}
          {!found?.hasLater && requests.length === 0 && <Activity session={session} task={task} />}
          {messages.length === 0 &&
            isQueueEmpty &&
            (session.state === 'waiting_for_input' || session.state === 'created') && (
              <EmptyState icon={MessageSquare} title={t('emptyTitle')} hint={t('emptyHint')} />
            )}
        </div>
      </div>
      {(!isFollowing || found?.hasLater) && (
        <Button
          icon={ArrowDown}
          onClick={found?.leave ?? jumpToBottom}
          className="absolute bottom-2 left-1/2 -translate-x-1/2 animate-appear rounded-full! shadow-float"
        >
          {t(requests.length > 0 ? 'toRequest' : 'toLatest')}
        </Button>
      )}
    </div>
  );
}
