import { ClipboardList, MessageSquarePlus } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import { threadsOn } from '@/domain/comment';
import { isKind, type MessageOf } from '@/domain/message';
import { PLAN_APPROVAL } from '@/domain/plan-first';
import { api, keyed } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { planDraft, useIsWriting } from '../comments/comment-draft';
import { useThreads } from '../comments/use-threads';
import { Button } from '../kit/button';
import { Input } from '../kit/field';
import { onDemand } from '../kit/on-demand';
import { useAction } from '../kit/use-action';
import { WaitingCard } from '../kit/waiting-card';
import { useHasRole } from '../shell/me';
import { withScreenMessages } from '../shell/screen-messages';
import { useChat, useChatAddress } from './chat-context';
import { PermissionOptions } from './permission-options';
import { PlanText } from './plan-text';

const CommentablePlan = onDemand(
  () => withScreenMessages(import('../comments/commentable-plan')),
  ({ plan }) => <PlanText plan={plan} />,
);

const noReply = { text: '' };

export interface PlanApprovalProps {
  /** The agent's own request to leave plan mode, or the question that follows a turn that ended with a plan. */
  request: MessageOf<'permission'> | MessageOf<'question'>;
  /** Given outside the chat, where the agent's reply is not on screen. */
  onAnswered?(): Promise<unknown>;
}

/** A plan that waits for a person, who approves it or says what to change. */
export default function PlanApproval({ request, onAnswered }: PlanApprovalProps) {
  const t = useTranslations('plan');
  const address = useChatAddress();
  const mayAnswer = useHasRole('member');
  const { id, body } = request;
  const plan = body.kind === 'permission' ? (body.plan ?? '') : request.text;
  const isLastReply = useChat(({ messages }) => {
    const reply = messages.findLast(({ body }) => body.kind !== 'permission' && body.kind !== 'question');
    return reply !== undefined && isKind(reply, 'agent') && reply.text.includes(plan);
  });
  const [wantsToComment, setWantsToComment] = useState(false);
  const hasThreads = threadsOn(useThreads(address.taskId).threads, 'plan').some(
    ({ subject }) => subject.source === 'chat',
  );
  const isWriting = useIsWriting(planDraft(address.taskId, 'chat'));
  const isAbove = isLastReply && !onAnswered && !wantsToComment && !hasThreads && !isWriting;

  const { fields, edit, clear, requestKey } = useDraft(`question ${id}`, noReply);
  const say = useAction(async (text: string) => {
    if (body.kind === 'question') await api.chat.reply.mutate(keyed({ ...address, messageId: id, text }));
    else await api.chat.send.mutate(keyed({ ...address, text, planFirst: true }));
    clear(requestKey);
    await onAnswered?.();
  });

  return (
    <WaitingCard
      icon={ClipboardList}
      title={t('title')}
      text={t(isAbove ? 'askAbove' : 'ask')}
      note={body.kind === 'question' && body.plan?.changedFiles ? t('changedFiles') : undefined}
      className="my-2"
    >
      {!isAbove && (
        <Suspense fallback={<PlanText plan={plan} />}>
          <div className="px-3 py-2.5">
            <CommentablePlan {...address} plan={plan} source="chat" />
          </div>
        </Suspense>
      )}
      {isAbove && mayAnswer && (
        <div className="px-1.5 py-1">
          <Button variant="ghost" icon={MessageSquarePlus} onClick={() => setWantsToComment(true)}>
            {t('comment')}
          </Button>
        </div>
      )}
      {mayAnswer && (
        <div>
          {isKind(request, 'permission') ? (
            <PermissionOptions request={request} onAnswered={onAnswered} />
          ) : (
            <div className="flex p-2.5 max-md:*:grow">
              <Button
                key={id}
                variant="primary"
                disabled={say.busy}
                busy={say.args?.[0] === PLAN_APPROVAL}
                onClick={() => say.run(PLAN_APPROVAL)}
              >
                {t('approve')}
              </Button>
            </div>
          )}
          <form
            className="flex gap-2 px-2.5 pb-2.5"
            onSubmit={(event) => {
              event.preventDefault();
              void say.run(fields.text);
            }}
          >
            <Input
              required
              aria-label={t('wish')}
              placeholder={t('wish')}
              value={fields.text}
              onChange={(event) => edit({ text: event.target.value })}
            />
            <Button type="submit" disabled={say.busy} busy={say.args?.[0] === fields.text}>
              {t('keepPlanning')}
            </Button>
          </form>
        </div>
      )}
    </WaitingCard>
  );
}
