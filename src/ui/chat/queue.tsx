import { Clock, Paperclip, Pencil, X } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { QueuedMessage } from '@/domain/message';
import type { Session } from '@/domain/session';
import { api, keyed } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { Field, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { useChat, useChatAddress } from './chat-context';

export function Queue({ session, isHeld }: { session: Session; isHeld: boolean }) {
  const t = useTranslations('queue');
  const address = useChatAddress();
  const queue = useChat((chat) => chat.queue) ?? [];
  // Held here and not in the row: if the message goes out mid-edit, the typed text stays on screen.
  const [editing, setEditing] = useState<QueuedMessage | null>(null);
  const remove = useAction((messageId: string) => api.chat.removeQueued.mutate(keyed({ ...address, messageId })));
  const release = useAction(() => api.chat.resume.mutate(keyed(address)));
  return (
    <>
      {queue.length > 0 && (
        <section aria-label={t('title')} className="rounded-xl border bg-canvas">
          <header className="flex min-h-8 items-center gap-1.5 pl-3 text-muted text-xs">
            <Clock className="size-3.5" />
            <span className="flex-1">{t('count', { count: queue.length })}</span>
            {session.state === 'waiting_for_input' && !isHeld && (
              <Button variant="ghost" busy={release.busy} onClick={() => release.run()}>
                {t('sendNow')}
              </Button>
            )}
          </header>
          <ol className="max-h-[22dvh] overflow-y-auto">
            {queue.map((message) => (
              <li key={message.id} className="flex items-center border-t py-0.5 pr-1 pl-3">
                {message.attachments.length > 0 && <Paperclip className="mr-1.5 size-3.5 text-muted" />}
                <span className="flex-1 truncate">{message.text || message.attachments[0]?.name}</span>
                <IconButton icon={Pencil} label={t('edit')} onClick={() => setEditing(message)} />
                <IconButton
                  icon={X}
                  label={t('remove')}
                  busy={remove.args?.[0] === message.id}
                  onClick={() => remove.run(message.id)}
                />
              </li>
            ))}
          </ol>
        </section>
      )}
      {editing && <EditQueuedDialog message={editing} onClose={() => setEditing(null)} />}
    </>
  );
}

function EditQueuedDialog({ message, onClose }: { message: QueuedMessage; onClose(): void }) {
  const t = useTranslations();
  const address = useChatAddress();
  const save = useAction(
    (text: string) => api.chat.editQueued.mutate(keyed({ ...address, messageId: message.id, text })).then(onClose),
    { inline: true },
  );
  return (
    <FormDialog
      title={t('queue.edit')}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={(text) => save.run(text('text'))}
      onClose={onClose}
    >
      <Field label={t('queue.text')}>
        <Textarea name="text" required rows={5} defaultValue={message.text} />
      </Field>
    </FormDialog>
  );
}
