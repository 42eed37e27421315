import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, useRef } from 'react';
import { useTranslations } from 'use-intl';
import type { Attachment } from '@/domain/message';
import type { Session } from '@/domain/session';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { sendMessage } from '@/store/outbox';
import { forgetUnanswered } from '@/store/unanswered';
import { ActionSelect } from '../kit/action-select';
import { IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { useIsTouch } from '../kit/use-media';
import { useSendOnce } from '../kit/use-send-once';
import { useSender } from '../shell/me';
import { useTypingReport } from '../team/use-presence';
import { AttachButton, AttachmentTray, useUpload } from './attachments';
import { useChatAddress } from './chat-context';
import { useSuggestions } from './suggestions';
import { useStop } from './use-stop';

const emptyDraft = { text: '', attachments: [] as Attachment[] };

/** Safari ends a composition before it reports the Enter that confirmed it, with this key code. */
const IME_KEY_CODE = 229;

export function Composer({ session }: { session: Session }) {
  const t = useTranslations('composer');
  const address = useChatAddress();
  const sender = useSender() ?? '';
  const reportTyping = useTypingReport(address.taskId);
  const isTouch = useIsTouch();
  const input = useRef<HTMLTextAreaElement>(null);
  const { fields, edit, clear, requestKey } = useDraft(session.id, emptyDraft);
  const { text, attachments } = fields;
  const suggestions = useSuggestions(input, text, session.controls?.commands ?? [], (next) => edit({ text: next }));
  const upload = useUpload((image) => edit((draft) => ({ attachments: [...draft.attachments, image] })));
  const stop = useStop(session);
  const sendOnce = useSendOnce(session.id);
  const send = useAction(
    async () => {
      if (!requestKey) return;
      reportTyping(false);
      await sendOnce((key) => sendMessage({ ...address, text, attachments, requestKey: key, sender }));
      if (clear(requestKey)) return;
      // The person typed on while it was being sent: only what went out is taken away.
      edit((draft) => ({
        text: draft.text.startsWith(text) ? draft.text.slice(text.length).trimStart() : draft.text,
        attachments: draft.attachments.filter((image) => !attachments.some(({ id }) => id === image.id)),
      }));
    },
    { inline: true },
  );

  const isBusy = session.state === 'running' || session.state === 'starting';
  const maySend = (text.trim() !== '' || attachments.length > 0) && !upload.busy;
  const takesImages = session.controls?.images === true;

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE || suggestions.handleKey(event)) return;
    if (event.key === 'Escape') return document.querySelector<HTMLElement>('[data-transcript]')?.focus();
    if (event.key !== 'Enter' || event.shiftKey || (isTouch && !event.metaKey && !event.ctrlKey)) return;
    event.preventDefault();
    if (maySend) void send.run();
  }

  return (
    <>
      <ErrorNote error={send.error} />
      <div className="relative rounded-xl border border-edge bg-raised shadow-card has-[textarea:focus]:border-accent">
        {suggestions.list}
        <AttachmentTray
          attachments={attachments}
          onRemove={(id) => edit({ attachments: attachments.filter((image) => image.id !== id) })}
        />
        <textarea
          ref={input}
          data-composer
          aria-label={t('label')}
          {...suggestions.inputProps}
          placeholder={t(isBusy ? 'placeholderBusy' : 'placeholder')}
          value={text}
          onChange={({ target }) => {
            edit({ text: target.value });
            reportTyping(target.value !== '');
            // Whatever is typed next is another message.
            if (target.value === '') forgetUnanswered(session.id);
          }}
          onKeyDown={onKeyDown}
          onPaste={({ clipboardData }) => {
            if (takesImages && clipboardData.files.length > 0) void upload.run([...clipboardData.files]);
          }}
          className="field-sizing-content block max-h-[30dvh] min-h-11 w-full resize-none px-3 pt-2.5 pointer-coarse:text-base outline-none"
        />
        <div className="flex items-center gap-0.5 p-1.5 pointer-coarse:pt-0">
          {takesImages && <AttachButton upload={upload} />}
          <SettingSelect session={session} setting="mode" />
          <SettingSelect session={session} setting="model" />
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
        </div>
      </div>
    </>
  );
}

function SettingSelect({ session, setting }: { session: Session; setting: 'mode' | 'model' }) {
  const t = useTranslations('composer');
  const address = useChatAddress();
  const configure = useAction((value: string) => api.chat.configure.mutate({ ...address, setting, value }));
  const selector = session.controls?.[setting];
  if (!selector) return null;
  const { current, choices } = selector;
  return (
    <ActionSelect
      quiet
      aria-label={t(setting)}
      value={configure.args?.[0] ?? current}
      disabled={session.state === 'starting'}
      busy={configure.busy}
      onChoose={configure.run}
      className="max-w-48 text-xs"
    >
      {!choices.some(({ id }) => id === current) && <option>{current}</option>}
      {choices.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </ActionSelect>
  );
}
