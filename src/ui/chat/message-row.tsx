import { Ellipsis } from 'lucide-react';
import { memo, Suspense, useMemo } from 'react';
import { useTranslations } from 'use-intl';
import { isKind, type Message, type MessageOf } from '@/domain/message';
import { FoldedText } from '../kit/folded-text';
import { onDemand, partOnDemand } from '../kit/on-demand';
import { TimeAgo } from '../kit/time-ago';
import { FormRecord } from './form';
import { withNoticeMessages } from './notice-messages';
import { ToolCall } from './tool-call';
import { useStreamedText } from './use-streamed-text';
import { WithActions } from './with-actions';

const QuestionRecord = partOnDemand(async () => (await import('./question')).QuestionRecord);
const PermissionRecord = partOnDemand(async () => (await import('./permission')).PermissionRecord);
const Thought = partOnDemand(async () => (await import('./thought')).Thought);
const PlanChecklist = partOnDemand(async () => (await import('./plan-checklist')).PlanChecklist);
const NoticeRow = partOnDemand(async () => (await withNoticeMessages(import('./notice-row'))).NoticeRow);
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
      {isKind(message, 'plan') && <PlanChecklist message={message} />}
      {isKind(message, 'tool') && <ToolCall message={message} />}
      {isKind(message, 'permission') && <PermissionRecord request={message} />}
      {isKind(message, 'question') && <QuestionRecord question={message} />}
      {isKind(message, 'form') && <FormRecord form={message} />}
      {isKind(message, 'notice') && <NoticeRow notice={message} />}
    </div>
  );
});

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
