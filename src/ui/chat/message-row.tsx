import clsx from 'clsx';
import { Brain, Circle, CircleCheck, CircleDot, Ellipsis, ListChecks } from 'lucide-react';
import { memo, Suspense, useMemo } from 'react';
import { useTranslations } from 'use-intl';
import { isKind, type Message, type MessageOf } from '@/domain/message';
import { textSoFar } from '@/store/chat-state';
import { StatusIcon } from '../kit/badge';
import { FoldedText } from '../kit/folded-text';
import { onDemand, partOnDemand } from '../kit/on-demand';
import { TimeAgo } from '../kit/time-ago';
import { useChat } from './chat-context';
import { Disclosure } from './disclosure';
import { FormRecord } from './form';
import { ToolCall } from './tool-call';
import { WithActions } from './with-actions';

const QuestionRecord = partOnDemand(async () => (await import('./question')).QuestionRecord);
const PermissionRecord = partOnDemand(async () => (await import('./permission')).PermissionRecord);
const NoticeRow = partOnDemand(async () => (await import('./notice-row')).NoticeRow);
const MessageAttachments = partOnDemand(async () => (await import('./message-attachments')).MessageAttachments);

const plain = ({ text }: { text: string }) => <p className="whitespace-pre-wrap">{text}</p>;
const Markdown = onDemand(() => import('./markdown'), plain);
const MentionedImages = onDemand(
  () => import('./mentioned-images'),
  () => null,
);

const MAY_NAME_IMAGE = /\.(png|jpe?g|gif|webp|avif|svg)[`)]/i;

export const MessageRow = memo(function MessageRow({ message }: { message: Message }) {
  return (
    <div data-kind={message.body.kind}>
      {isKind(message, 'user') && (
        <WithActions message={message}>
          <UserMessage message={message} />
        </WithActions>
      )}
      {isKind(message, 'agent') && (
        <WithActions message={message}>
          <AgentText message={message} />
        </WithActions>
      )}
      {isKind(message, 'thought') && <Thought message={message} />}
      {isKind(message, 'plan') && <Plan message={message} />}
      {isKind(message, 'tool') && <ToolCall message={message} />}
      {isKind(message, 'permission') && <PermissionRecord request={message} />}
      {isKind(message, 'question') && <QuestionRecord question={message} />}
      {isKind(message, 'form') && <FormRecord form={message} />}
      {isKind(message, 'notice') && <NoticeRow notice={message} />}
    </div>
  );
});

const useStreamedText = (message: Message) =>
  textSoFar(
    message,
    useChat(({ tails }) => tails[message.id]),
  );

function UserMessage({ message: { text, body, createdAt } }: { message: MessageOf<'user'> }) {
  const t = useTranslations('chat');
  return (
    <div className="flex flex-col items-end gap-1 py-2.5 pl-8">
      <span className="flex items-center gap-1.5 px-1 text-muted text-xs">
        <span>
          {body.author ?? body.requester ?? t('workflowPrompt')} · <TimeAgo at={createdAt} />
        </span>
        {/* Nothing hovers on a touch screen, so this hints that a tap shows the actions. */}
        <Ellipsis className="pointer-coarse:block hidden" />
      </span>
      {body.attachments.length > 0 && <MessageAttachments attachments={body.attachments} />}
      {text.trim() && (
        <div className="rounded-xl rounded-tr-sm bg-accent-wash px-3.5 py-2">
          <FoldedText text={text} maxLines={20} />
        </div>
      )}
    </div>
  );
}

function AgentText({ message }: { message: Message }) {
  const text = useStreamedText(message);
  // The stored text changes far less often than the streamed one.
  const namesImage = useMemo(() => MAY_NAME_IMAGE.test(message.text), [message.text]);
  return (
    <div className="wrap-anywhere py-2 leading-relaxed">
      <Suspense fallback={plain({ text })}>
        <Markdown text={text} />
      </Suspense>
      <Suspense>{namesImage && <MentionedImages text={message.text} />}</Suspense>
    </div>
  );
}

function Thought({ message }: { message: Message }) {
  const t = useTranslations('chat');
  const text = useStreamedText(message);
  const summary = (
    <>
      <Brain />
      <span className="shrink-0">{t('thought')}</span>
      <span className="truncate italic">{text.slice(0, 200)}</span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <p className="wrap-anywhere whitespace-pre-wrap px-3 py-2 text-muted">{text}</p>
    </Disclosure>
  );
}

const entryLooks = {
  pending: { icon: Circle, tone: 'neutral' },
  in_progress: { icon: CircleDot, tone: 'accent' },
  completed: { icon: CircleCheck, tone: 'good' },
} as const;

function Plan({ message: { body } }: { message: MessageOf<'plan'> }) {
  const t = useTranslations('chat');
  const done = body.entries.filter(({ status }) => status === 'completed').length;
  return (
    <div className="py-1.5">
      <section className="rounded-lg border px-3 py-2.5">
        <h3 className="mb-1.5 flex items-center gap-2 font-medium text-muted text-xs">
          <ListChecks /> {t('plan', { done, total: body.entries.length })}
        </h3>
        <ol className="flex flex-col gap-1">
          {body.entries.map(({ text, status }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a plan is replaced whole, and its entries have no ids
            <li key={index} className={clsx('wrap-anywhere flex gap-2', status === 'completed' && 'text-muted')}>
              <StatusIcon {...entryLooks[status]} className="mt-0.5 pointer-coarse:mt-1" />
              {text}
            </li>
          ))}
        </ol>
      </section>
    </div>
  );
}
