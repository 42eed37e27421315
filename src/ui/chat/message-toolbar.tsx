import { Copy, GitFork, Pencil } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Message } from '@/domain/message';
import { textSoFar } from '@/store/chat-state';
import { useRuntime } from '@/store/runtime-store';
import { IconButton } from '../kit/button';
import { copyText } from '../kit/copy-text';
import { toast } from '../kit/toast';
import { useHasRole } from '../shell/me';
import { useChatAddress } from './chat-context';
import { type MessageDialog, openMessageDialog } from './message-dialogs';

export default function MessageToolbar({ message, focusMessage }: { message: Message; focusMessage(): void }) {
  const t = useTranslations('messageActions');
  const { taskId, sessionId } = useChatAddress();
  const task = useRuntime(({ project }) => project.tasks[taskId]);
  const chat = task?.sessions.find(({ id }) => id === sessionId);
  const mayFork = useHasRole('member') && chat !== undefined && !chat.seat;
  const mayEdit = mayFork && message.body.kind === 'user' && !task?.archived && !chat.replacedBy;

  async function copy() {
    const text = textSoFar(message, useRuntime.getState().chats[sessionId]?.tails[message.id]);
    if (await copyText(text)) toast.success(t('copied'), { id: 'copy' });
    else toast.error(t('copyFailed'), { id: 'copy' });
  }

  function open(action: MessageDialog['action']) {
    // The toolbar is gone by the time that the dialog gives the focus back.
    focusMessage();
    openMessageDialog({ action, message });
  }

  return (
    <div className="sticky top-1 flex rounded-lg border border-edge bg-raised shadow-card">
      <IconButton icon={Copy} label={t('copy')} onClick={copy} />
      {mayEdit && <IconButton icon={Pencil} label={t('edit')} onClick={() => open('resend')} />}
      {mayFork && <IconButton icon={GitFork} label={t('fork')} onClick={() => open('fork')} />}
    </div>
  );
}
