import { useTranslations } from 'use-intl';
import { clearDraft, readDraft, useDraftPart } from '@/store/drafts';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { reveal } from '../kit/reveal';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { noText, startWriting, takesFocus } from './comment-draft';
import { CommentField } from './comment-field';
import { useRereadThreads } from './use-threads';

interface CommentFormProps {
  taskId: string;
  draft: string;
  label: string;
  submitLabel: string;
  isForMembers: boolean;
  onSubmit(text: string, requestKey: string): Promise<unknown>;
}

/** Writes one comment. What is typed is kept in a draft until it has been stored or discarded. */
export function CommentForm({ taskId, draft, label, submitLabel, isForMembers, onSubmit }: CommentFormProps) {
  const t = useTranslations('comments');
  const isEmpty = useDraftPart(draft, noText, ({ text }) => text.trim() === '');
  const sendOnce = useSendOnce(draft);
  const reread = useRereadThreads(taskId);
  const submit = useAction(
    async () => {
      const { fields, requestKey } = readDraft(draft, noText);
      await sendOnce((key) => onSubmit(fields.text, key));
      await reread();
      clearDraft(draft, requestKey);
    },
    { inline: true },
  );

  function discard() {
    const { fields, requestKey } = readDraft(draft, noText);
    clearDraft(draft, requestKey);
    if (!isEmpty)
      toast.info(t('discarded'), { action: { label: t('undo'), onClick: () => startWriting(draft, fields) } });
  }

  return (
    <form
      className="flex flex-col gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isEmpty) void submit.run();
      }}
    >
      <CommentField
        isInForm
        autoFocus={takesFocus(draft)}
        readOnly={submit.busy}
        aria-label={label}
        placeholder={t('placeholder')}
        draft={draft}
        isForMembers={isForMembers}
      />
      <ErrorNote error={submit.error} />
      <div ref={takesFocus(draft) ? reveal : undefined} className="flex scroll-mb-2 justify-end gap-2">
        <Button onClick={discard}>{t('discard')}</Button>
        <Button type="submit" variant="primary" busy={submit.busy} disabled={isEmpty}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
