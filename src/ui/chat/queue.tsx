import clsx from 'clsx';
import { ChevronDown, ChevronUp, Clock, Paperclip, Pencil, X } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { firstLine } from '@/domain/first-line';
import type { QueuedMessage } from '@/domain/message';
import { isAgentBusy, type Session } from '@/domain/session';
import { api, keyed } from '@/store/api';
import { returnToComposer, useDraft } from '@/store/drafts';
import { Button, IconButton } from '../kit/button';
import { Field, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useChat, useChatAddress } from './chat-context';

export function Queue({ session, isHeld }: { session: Session; isHeld: boolean }) {
  const t = useTranslations('queue');
  const address = useChatAddress();
  const queue = useChat((chat) => chat.queue) ?? [];
  // An open request needs the room, so the list folds away for each one until the person unfolds it.
  const requestId = useChat((chat) => chat.requests.at(-1)?.id);
  const [unfoldedFor, setUnfoldedFor] = useState<string>();
  const isFolded = requestId !== undefined && requestId !== unfoldedFor;
  // Kept here and not in the row: if someone else removes the message mid-edit, the typed text stays on screen.
  const [editing, setEditing] = useState<QueuedMessage | null>(null);
  const setHeld = ({ id }: QueuedMessage, held: boolean) =>
    api.chat.holdQueued.mutate(keyed({ ...address, messageId: id, held }));
  const beginEdit = useAction((message: QueuedMessage) => setHeld(message, true).then(() => setEditing(message)));
  const cancelEdit = useAction(async (message: QueuedMessage) => {
    setEditing(null);
    if (queue.some(({ id }) => id === message.id)) await setHeld(message, false);
  });
  const remove = useRemoveQueued(session);
  const release = useAction(() => api.chat.resume.mutate(keyed(address)));
  return (
    <>
      {queue.length > 0 && (
        <section aria-label={t('title')} className="rounded-xl border bg-canvas">
          <header className="flex min-h-8 items-center gap-1.5 pl-3 text-muted text-xs">
            <Clock className="size-3.5" />
            <span className="flex-1">{t(session.queueWaits ? 'waits' : 'count', { count: queue.length })}</span>
            {session.state === 'waiting_for_input' && !isHeld && (
              <Button
                variant={session.queueWaits ? 'secondary' : 'ghost'}
                busy={release.busy}
                onClick={() => release.run()}
                className={clsx(session.queueWaits && 'm-1 text-ink')}
              >
                {t(session.queueWaits ? 'continue' : 'sendNow')}
              </Button>
            )}
            {requestId && (
              <IconButton
                icon={isFolded ? ChevronUp : ChevronDown}
                label={t('show')}
                aria-expanded={!isFolded}
                onClick={() => setUnfoldedFor(isFolded ? requestId : undefined)}
                className="mr-1"
              />
            )}
          </header>
          <ol hidden={isFolded} className="max-h-[22dvh] overflow-y-auto">
            {queue.map((message) => (
              <li key={message.id} className="flex items-center border-t py-0.5 pr-1 pl-3">
                {message.attachments.length > 0 && <Paperclip className="mr-1.5 size-3.5 text-muted" />}
                <div className="min-w-0 flex-1">
                  <p className="truncate">{summaryOf(message)}</p>
                  {message.editor && <p className="text-warn text-xs">{t('beingEdited', { name: message.editor })}</p>}
                </div>
                <IconButton
                  icon={Pencil}
                  label={t('edit')}
                  busy={beginEdit.args?.[0].id === message.id}
                  onClick={() => beginEdit.run(message)}
                />
                <IconButton
                  icon={X}
                  label={t('remove')}
                  busy={remove.args?.[0].id === message.id}
                  onClick={() => remove.run(message)}
                />
              </li>
            ))}
          </ol>
        </section>
      )}
      {editing && (
        <EditQueuedDialog message={editing} onSaved={() => setEditing(null)} onClose={() => cancelEdit.run(editing)} />
      )}
    </>
  );
}

const summaryOf = ({ text, attachments }: QueuedMessage) => text || (attachments[0]?.name ?? '');

/** Removes a message, and offers to put it back: at the end of the queue, or in the composer if that would start the agent. */
function useRemoveQueued({ state }: Session) {
  const t = useTranslations('queue');
  const address = useChatAddress();
  // A ref, because the toast's Put back button can be pressed after the session's state has changed.
  const isBusy = useRef(false);
  useEffect(() => {
    isBusy.current = isAgentBusy(state);
  }, [state]);
  const putBack = useAction(async (message: QueuedMessage) => {
    if (!isBusy.current) return returnToComposer(address.sessionId, message);
    const { id: requestKey, text, attachments } = message;
    const attachmentIds = attachments.map((file) => file.id);
    await api.chat.send
      .mutate({ ...address, text, attachmentIds, planFirst: message.planFirst ?? undefined, requestKey })
      .catch((error) => {
        returnToComposer(address.sessionId, message);
        throw error;
      });
  });
  return useAction(async (message: QueuedMessage) => {
    await api.chat.removeQueued.mutate(keyed({ ...address, messageId: message.id }));
    toast.info(t('removed'), {
      description: firstLine(summaryOf(message)),
      action: { label: t('putBack'), onClick: () => putBack.run(message) },
    });
  });
}

interface EditQueuedDialogProps {
  message: QueuedMessage;
  onSaved(): void;
  onClose(): void;
}

function EditQueuedDialog({ message, onSaved, onClose }: EditQueuedDialogProps) {
  const t = useTranslations();
  const address = useChatAddress();
  const unedited = useMemo(() => ({ text: message.text }), [message]);
  const { fields, edit, clear, requestKey } = useDraft(`queued ${message.id}`, unedited);
  const save = useAction(
    async () => {
      await api.chat.editQueued.mutate(keyed({ ...address, messageId: message.id, text: fields.text }));
      clear(requestKey);
      onSaved();
    },
    { inline: true },
  );
  function cancel() {
    clear(requestKey);
    onClose();
  }
  return (
    <FormDialog
      title={t('queue.edit')}
      description={t('queue.editHint')}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={() => save.run()}
      onClose={cancel}
    >
      <Field label={t('queue.text')} path="text">
        <Textarea required rows={5} value={fields.text} onChange={({ target }) => edit({ text: target.value })} />
      </Field>
    </FormDialog>
  );
}
