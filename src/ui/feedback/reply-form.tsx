import { Reply } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { ReviewThread } from '@/domain/review-thread';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { Textarea } from '../kit/field';
import { FoldedText } from '../kit/folded-text';
import { reveal } from '../kit/reveal';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';

const noReply = { text: '' };

export const useReplyDraft = (threadId: string) => useDraft(`reply ${threadId}`, noReply);

interface ReplyFormProps {
  taskId: string;
  thread: ReviewThread;
  /** What stands beside the Reply button. */
  children: ReactNode;
}

/** The foot of a thread. The agent's answer only fills the field: a person posts it. */
export function ReplyForm({ taskId, thread: { id: threadId, answer }, children }: ReplyFormProps) {
  const t = useTranslations('threads');
  const { fields, edit, clear, requestKey } = useReplyDraft(threadId);
  const [wasOpened, setWasOpened] = useState(false);
  const sendOnce = useSendOnce(`reply ${threadId}`);
  const post = useAction(
    async () => {
      await sendOnce((key) => api.feedback.reply.mutate({ taskId, threadId, text: fields.text, requestKey: key }));
      if (clear(requestKey)) setWasOpened(false);
    },
    { inline: true },
  );

  function write(text: string) {
    edit({ text });
    setWasOpened(true);
  }

  function discard() {
    const { text } = fields;
    clear(requestKey);
    setWasOpened(false);
    if (text.trim()) toast.info(t('discarded'), { action: { label: t('undo'), onClick: () => edit({ text }) } });
  }

  if (!wasOpened && fields.text === '') {
    return (
      <>
        {answer && (
          <div className="rounded-md border border-muted/50 border-dashed px-2.5 py-2">
            <p className="text-muted text-xs">{t('answer')}</p>
            <FoldedText text={answer} maxLines={6} />
            <Button icon={Reply} onClick={() => write(answer)} className="mt-2 flex!">
              {t('useAnswer')}
            </Button>
          </div>
        )}
        <div className="flex flex-wrap items-center gap-x-3 pointer-coarse:leading-6">
          {children}
          <Button variant="ghost" icon={Reply} onClick={() => setWasOpened(true)} className="-mr-1.5 ml-auto">
            {t('reply')}
          </Button>
        </div>
      </>
    );
  }
  return (
    <div className="flex flex-col gap-2 pb-1">
      <Textarea
        autoFocus={wasOpened}
        aria-label={t('reply')}
        rows={3}
        maxLength={limits.noteCharacters}
        value={fields.text}
        onChange={(event) => write(event.target.value)}
      />
      <p className="text-muted text-xs">{t('replyHint')}</p>
      <ErrorNote error={post.error} />
      <div ref={wasOpened ? reveal : undefined} className="flex scroll-mb-2 justify-end gap-2">
        <Button onClick={discard}>{t('discard')}</Button>
        <Button variant="primary" busy={post.busy} disabled={!fields.text.trim()} onClick={() => post.run()}>
          {t('post')}
        </Button>
      </div>
    </div>
  );
}
