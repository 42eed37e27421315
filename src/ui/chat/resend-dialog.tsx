import { useQuery } from '@tanstack/react-query';
import { Square } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { ResendPreview } from '@/domain/history';
import type { Message } from '@/domain/message';
import type { SessionSummary, Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { Checkbox } from '../kit/checkbox';
import { ErrorNote, Loading } from '../kit/feedback';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { filesKey } from '../workspace/use-workspace-access';
import { useChatAddress } from './chat-context';
import { MessageField } from './message-field';

interface ResendDialogProps {
  task: Task;
  message: Message;
  onResent(sessionId: string): void;
  onClose(): void;
}

export default function ResendDialog({ task, message, onResent, onClose }: ResendDialogProps) {
  const t = useTranslations();
  const address = { ...useChatAddress(), position: message.position };
  const [unedited] = useState({ text: message.text });
  const { fields, edit, clear, requestKey } = useDraft(`resend ${message.id}`, unedited);
  const [wantsFilesKept, setWantsFilesKept] = useState(false);
  const running = task.sessions.filter(({ state }) => state === 'running');
  const ownTurn = running.find(({ id }) => id === address.sessionId);
  const preview = useQuery({
    // Read again after each turn, which changes the files, and has its snapshot only once it has ended.
    queryKey: [...filesKey(task.id), 'resend', address, running.length],
    queryFn: () => api.history.previewResend.query(address),
    enabled: !ownTurn,
    gcTime: 0,
    retry: false,
  });
  const keepFiles = wantsFilesKept || Boolean(preview.data?.missingFiles);
  const inTheWay = ownTurn ?? (keepFiles ? undefined : running[0]);

  const resend = useAction(
    async () => {
      // Nothing is replaced before the dialog has said what will be. During a turn, the server says why not.
      if (!preview.data && !ownTurn) return void (await preview.refetch());
      const { sessionId } = await api.history.resend.mutate(keyed({ ...address, text: fields.text, keepFiles }));
      clear(requestKey);
      onClose();
      onResent(sessionId);
    },
    { inline: true },
  );

  function files() {
    if (ownTurn) return null;
    if (preview.error) return <ErrorNote error={preview.error} />;
    if (!preview.data) return <Loading />;
    return <FilesPreview preview={preview.data} areKept={wantsFilesKept} onKeep={setWantsFilesKept} />;
  }

  return (
    <FormDialog
      title={t('messageActions.edit')}
      description={t('resend.hint')}
      submitLabel={t('resend.submit')}
      action={resend}
      onSubmit={() => resend.run()}
      onClose={onClose}
    >
      <MessageField original={message} text={fields.text} onChange={(text) => edit({ text })} />
      {files()}
      {inTheWay && <StopFirst taskId={task.id} chat={inTheWay} />}
    </FormDialog>
  );
}

function StopFirst({ taskId, chat }: { taskId: string; chat: SessionSummary }) {
  const t = useTranslations('resend');
  const stop = useAction(() => api.chat.stop.mutate(keyed({ taskId, sessionId: chat.id })));
  return (
    <div className="flex items-center gap-3 rounded-lg bg-warn-wash py-2 pr-2 pl-3">
      <p className="flex-1">{t('working', { name: chat.agentName })}</p>
      <Button icon={Square} busy={stop.busy} onClick={() => stop.run()}>
        {t('stop')}
      </Button>
    </div>
  );
}

interface FilesPreviewProps {
  preview: ResendPreview;
  areKept: boolean;
  onKeep(areKept: boolean): void;
}

function FilesPreview({ preview, areKept, onKeep }: FilesPreviewProps) {
  const t = useTranslations();
  const { missingFiles, paths, changedFiles, hasLaterCommits } = preview;
  if (missingFiles) {
    return (
      <p className="rounded-lg bg-warn-wash px-3 py-2">
        {t(`messageActions.${missingFiles}`)} {t('resend.kept')}
      </p>
    );
  }
  if (changedFiles === 0) return <p className="text-muted">{t('resend.unchanged')}</p>;
  return (
    <div className="flex flex-col gap-2">
      <Checkbox
        label={t('resend.restore', { count: changedFiles })}
        hint={t(areKept ? 'resend.kept' : 'resend.restoreHint')}
        checked={!areKept}
        onChange={(restores) => onKeep(!restores)}
      />
      <ul className="rounded-lg border bg-canvas px-3 py-2 text-muted text-xs/5">
        {paths.map((path) => (
          <li key={path} className="wrap-anywhere font-mono">
            {path}
          </li>
        ))}
        {changedFiles > paths.length && <li>{t('resend.more', { count: changedFiles - paths.length })}</li>}
      </ul>
      {hasLaterCommits && !areKept && <p className="text-muted text-xs">{t('resend.commitsStay')}</p>}
    </div>
  );
}
