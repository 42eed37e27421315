import { Suspense, useEffect } from 'react';
import { create } from 'zustand';
import type { Message } from '@/domain/message';
import type { Task } from '@/domain/task';
import { dialogOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const ResendDialog = dialogOnDemand(() => withScreenMessages(import('./resend-dialog')));
const ForkDialog = dialogOnDemand(() => withScreenMessages(import('./fork-dialog')));

export interface MessageDialog {
  action: 'resend' | 'fork';
  message: Message;
}

const useOpenDialog = create<{ dialog: MessageDialog | null }>(() => ({ dialog: null }));

export const openMessageDialog = (dialog: MessageDialog) => useOpenDialog.setState({ dialog });

const close = () => useOpenDialog.setState({ dialog: null });

/** Mounted once for a chat, and not in a message's row, which is unmounted when the transcript scrolls on. */
export function MessageDialogs({ task, onShow }: { task: Task; onShow(sessionId: string): void }) {
  const { dialog } = useOpenDialog();
  useEffect(() => close, []);
  if (!dialog) return null;
  const props = { task, message: dialog.message, onClose: close };
  return (
    <Suspense>
      {dialog.action === 'resend' ? <ResendDialog {...props} onResent={onShow} /> : <ForkDialog {...props} />}
    </Suspense>
  );
}
