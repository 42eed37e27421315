import { Reply, RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { pickSession, refusesSends } from '@/domain/session';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { NoteDialog } from '../kit/note-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';

/** Writes to the task's agent, or restarts a chat that takes no messages. */
export function ReplyButton({ task, variant }: { task: Task; variant: 'primary' | 'secondary' }) {
  const t = useTranslations();
  const taskId = task.id;
  const session = pickSession(task.sessions);
  const [isReplying, setIsReplying] = useState(false);
  const restart = useAction(() => api.chat.restart.mutate(keyed({ taskId, sessionId: session?.id })));
  const sendOnce = useSendOnce(`reply ${taskId}`);
  if (!session) return null;
  if (refusesSends(session.state)) {
    return (
      <Button variant={variant} icon={RotateCcw} busy={restart.busy} onClick={() => restart.run()}>
        {t('chat.restart')}
      </Button>
    );
  }
  return (
    <>
      <Button variant={variant} icon={Reply} onClick={() => setIsReplying(true)}>
        {t('gate.reply')}
      </Button>
      {isReplying && (
        <NoteDialog
          title={t('gate.replyTitle')}
          description={task.blocker ?? task.title}
          label={t('gate.message')}
          submitLabel={t('gate.replyAction')}
          onSave={async (text) => {
            await sendOnce((requestKey) => api.chat.send.mutate({ taskId, sessionId: session.id, text, requestKey }));
            toast.success(t('gate.sent'));
          }}
          onClose={() => setIsReplying(false)}
        />
      )}
    </>
  );
}
