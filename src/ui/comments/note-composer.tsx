import { ArrowUp, Users, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { clearDraft, editDraft, readDraft, returnToComposer, useDraftPart } from '@/store/drafts';
import { IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { useTypingReport } from '../team/use-presence';
import { noText, startWriting, takesFocus } from './comment-draft';
import { CommentField } from './comment-field';

interface NoteComposerProps {
  taskId: string;
  draft: string;
  /** The draft of the composer whose place it takes. */
  composerDraft?: string;
}

/** It stays after a note has gone, so that the next line of a talk between people does not reach the agent. */
export default function NoteComposer({ taskId, draft, composerDraft }: NoteComposerProps) {
  const t = useTranslations('comments');
  const isEmpty = useDraftPart(draft, noText, ({ text }) => text.trim() === '');
  const reportTyping = useTypingReport(taskId);
  const sendOnce = useSendOnce(draft);
  const post = useAction(
    async () => {
      const { text } = readDraft(draft, noText).fields;
      reportTyping(false);
      await sendOnce((requestKey) =>
        api.comments.start.mutate({ taskId, subject: { kind: 'note' }, text, requestKey }),
      );
      // The person may have typed on meanwhile.
      editDraft(draft, noText, (now) => ({
        text: now.text.startsWith(text) ? now.text.slice(text.length).trimStart() : now.text,
      }));
    },
    { inline: true },
  );

  function close() {
    const { fields, requestKey } = readDraft(draft, noText);
    clearDraft(draft, requestKey);
    if (isEmpty) return;
    if (composerDraft) returnToComposer(composerDraft, { text: fields.text, attachments: [] });
    else toast.info(t('discarded'), { action: { label: t('undo'), onClick: () => startWriting(draft, fields) } });
  }

  return (
    <>
      <ErrorNote error={post.error} />
      <div className="relative rounded-xl border border-warn/45 bg-warn-wash shadow-card has-[textarea:focus]:border-warn">
        <CommentField
          data-composer
          isInForm={false}
          autoFocus={takesFocus(draft)}
          aria-label={t('note.label')}
          placeholder={t('note.placeholder')}
          draft={draft}
          onSend={() => isEmpty || post.run()}
          onType={(text) => reportTyping(text !== '')}
          className="min-h-11 pt-2.5"
        />
        <div className="flex items-center gap-1.5 p-1.5 pointer-coarse:pt-0 pl-3">
          <Users className="size-3.5 text-warn" />
          <span className="flex-1 text-warn text-xs">{t('note.hint')}</span>
          <IconButton icon={X} label={t(composerDraft ? 'note.back' : 'note.close')} onClick={close} />
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label={t('note.post')}
            disabled={isEmpty}
            busy={post.busy}
            onClick={() => post.run()}
          />
        </div>
      </div>
    </>
  );
}
