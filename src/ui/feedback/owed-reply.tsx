import { Check, CircleAlert } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import type { ThreadReply } from '@/domain/review-thread';
import { api, keyed } from '@/store/api';
import { Badge, busyLook, type Look } from '../kit/badge';
import { Button } from '../kit/button';
import { FoldedText } from '../kit/folded-text';
import { useAction } from '../kit/use-action';
import { useReplyDraft } from './reply-form';

const looks: Record<ThreadReply['state'], Look> = {
  pending: busyLook,
  failed: { icon: CircleAlert, tone: 'bad' },
  posted: { icon: Check, tone: 'good' },
};

/** A reply that the forge does not show yet. Taking one back returns its text to the field. */
export function OwedReply({ taskId, threadId, reply }: { taskId: string; threadId: string; reply: ThreadReply }) {
  const t = useTranslations('threads');
  const { id: replyId, author, text, state, problem } = reply;
  const { edit } = useReplyDraft(threadId);
  const retry = useAction(async () => {
    const result = await api.feedback.postReply.mutate(keyed({ taskId, replyId }));
    if (result.problem) throw new AppError('unavailable', result.problem);
  });
  const takeBack = useAction(async () => {
    await api.feedback.discardReply.mutate(keyed({ taskId, replyId }));
    edit((typed) => ({ text: [text, typed.text].filter(Boolean).join('\n\n') }));
  });
  return (
    <div>
      <p className="flex items-center gap-2 text-xs">
        <span className="wrap-anywhere font-medium">{author}</span>
        <Badge {...looks[state]}>{t(`state.${state}`)}</Badge>
      </p>
      <FoldedText text={text} maxLines={10} />
      {problem && (
        <div role="alert" className="mt-1.5 flex flex-col gap-2 rounded-md bg-bad-wash px-2.5 py-2">
          <p className="wrap-anywhere text-bad">{problem}</p>
          <p className="text-xs">{t('willRetry')}</p>
          <div className="flex flex-wrap gap-2">
            <Button busy={retry.busy} onClick={() => retry.run()}>
              {t('retry')}
            </Button>
            <Button busy={takeBack.busy} onClick={() => takeBack.run()}>
              {t('takeBack')}
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}
