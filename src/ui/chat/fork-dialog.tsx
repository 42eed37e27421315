import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Message } from '@/domain/message';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { rememberTasks } from '@/store/runtime-store';
import { ErrorNote, Loading } from '../kit/feedback';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { useGo } from '../shell/use-go';
import { useChat, useChatAddress } from './chat-context';
import { MessageField } from './message-field';

export default function ForkDialog({ task, message, onClose }: { task: Task; message: Message; onClose(): void }) {
  const t = useTranslations();
  const go = useGo();
  const address = { ...useChatAddress(), position: message.position };
  const side = message.body.kind === 'user' ? 'before' : 'after';
  const [unedited] = useState({
    title: t('fork.defaultTitle', { title: task.title }).slice(0, limits.titleCharacters),
    text: side === 'before' ? message.text : '',
  });
  const { fields, edit, clear, requestKey } = useDraft(`fork ${message.id}`, unedited);
  const isRunning = useChat(({ session }) => session.state === 'running');
  const preview = useQuery({
    // A turn has its snapshot once it has ended.
    queryKey: ['fork', address, isRunning],
    queryFn: () => api.history.previewFork.query(address),
    gcTime: 0,
    retry: false,
  });
  const missingFiles = preview.data?.missingFiles;

  const sendOnce = useSendOnce(`fork ${message.id}`);
  const fork = useAction(
    async () => {
      const input = { ...address, ...fields, keepFiles: Boolean(missingFiles) };
      const made = await sendOnce((key) => api.history.fork.mutate({ ...input, requestKey: key }));
      rememberTasks([made]);
      clear(requestKey);
      onClose();
      go(`/tasks/${made.id}`);
    },
    { inline: true },
  );

  return (
    <FormDialog
      title={t('messageActions.fork')}
      description={t('fork.hint')}
      submitLabel={t('fork.submit')}
      action={fork}
      onSubmit={() => fork.run()}
      onClose={onClose}
    >
      <Field label={t('fork.title')} path="title">
        <Input
          required
          maxLength={limits.titleCharacters}
          value={fields.title}
          onChange={(event) => edit({ title: event.target.value })}
        />
      </Field>
      <MessageField
        original={message}
        text={fields.text}
        placeholder={t('fork.placeholder')}
        onChange={(text) => edit({ text })}
      />
      {preview.isPending && <Loading />}
      {!fork.error && <ErrorNote error={preview.error} />}
      {missingFiles === null && <p className="text-muted">{t(`fork.${side}`)}</p>}
      {missingFiles && (
        <p className="rounded-lg bg-warn-wash px-3 py-2">
          {t(`messageActions.${missingFiles}`)} {t(`fork.${missingFiles}`)}
        </p>
      )}
    </FormDialog>
  );
}
