import { ArrowUp, Square } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isAgentBusy, type Session } from '@/domain/session';
import { clearDraft, editDraft, readDraft, useDraftPart } from '@/store/drafts';
import { sendMessage } from '@/store/outbox';
import { forgetUnanswered } from '@/store/unanswered';
import { NoteButton } from '../comments/note-mode';
import { IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { useSender } from '../shell/me';
import { useTypingReport } from '../team/use-presence';
import { useChatAddress } from './chat-context';
import { ComposerBox } from './composer-box';
import { composerFields } from './composer-draft';
import { SessionSettings } from './session-settings';
import { filesOfTask } from './suggestions';
import { useStop } from './use-stop';
import { useUploads } from './use-uploads';

const emptyDraft = { text: '', ...composerFields };

const hasContent = ({ text, attachments }: typeof emptyDraft) => text.trim() !== '' || attachments.length > 0;

/** The composer of a chat. */
export function Composer({ session }: { session: Session }) {
  const t = useTranslations('composer');
  const address = useChatAddress();
  const draft = session.id;
  const sender = useSender() ?? '';
  const reportTyping = useTypingReport(address.taskId);
  const uploads = useUploads(draft);
  const maySend = useDraftPart(draft, emptyDraft, hasContent) || uploads.pending > 0;
  const stop = useStop(session);
  const sendOnce = useSendOnce(draft);
  const send = useAction(
    async () => {
      if (!(await uploads.finish())) return;
      const { fields, requestKey } = readDraft(draft, emptyDraft);
      const { text, attachments } = fields;
      const planFirst = fields.planFirst ?? undefined;
      reportTyping(false);
      await sendOnce((key) => sendMessage({ ...address, text, attachments, planFirst, requestKey: key, sender }));
      if (clearDraft(draft, requestKey)) return;
      // The person typed on while it was being sent: only what went out is taken away.
      editDraft(draft, emptyDraft, (now) => ({
        text: now.text.startsWith(text) ? now.text.slice(text.length).trimStart() : now.text,
        attachments: now.attachments.filter((file) => !attachments.some(({ id }) => id === file.id)),
        planFirst: now.planFirst === fields.planFirst ? null : now.planFirst,
      }));
    },
    { inline: true },
  );
  const isBusy = isAgentBusy(session.state);

  return (
    <>
      <ErrorNote error={send.error} />
      <ComposerBox
        data-composer
        aria-label={t('label')}
        placeholder={t(isBusy ? 'placeholderBusy' : 'placeholder')}
        place={{ draft, field: 'text' }}
        sources={{ commands: session.controls?.commands, files: filesOfTask(address.taskId) }}
        uploads={uploads}
        isInForm={false}
        isPlanning={session.planFirst}
        onSend={() => maySend && send.run()}
        onType={(text) => {
          reportTyping(text !== '');
          // Whatever is typed next is another message.
          if (text === '') forgetUnanswered(draft);
        }}
      >
        <NoteButton taskId={address.taskId} composerDraft={draft} />
        <SessionSettings session={session} />
        <span className="flex-1" />
        {isBusy && (
          <IconButton
            key={session.turn}
            variant="secondary"
            icon={Square}
            label={t('stop')}
            busy={stop.busy || session.stopping}
            onClick={() => stop.run()}
            className="mr-1 [&_.lucide-square]:size-3 [&_.lucide-square]:fill-current"
          />
        )}
        <IconButton
          variant="primary"
          icon={ArrowUp}
          label={t(isBusy ? 'queue' : 'send')}
          disabled={!maySend}
          busy={send.busy}
          onClick={() => send.run()}
        />
      </ComposerBox>
    </>
  );
}
