import { useEffect, useRef } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Field, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { AgentField } from '../task/agent-field';

const emptyForm = { agentId: '', text: '' };

interface NewAgentDialogProps {
  task: Task;
  onStarted(sessionId: string): void;
  onClose(): void;
}

export default function NewAgentDialog({ task, onStarted, onClose }: NewAgentDialogProps) {
  const t = useTranslations('chat');
  const { fields, edit, clear, requestKey } = useDraft(`new-agent ${task.id}`, emptyForm);
  const agentId = fields.agentId || task.agentId;
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  const sendOnce = useSendOnce(`new-agent ${task.id}`);
  const start = useAction(
    async () => {
      const text = fields.text.trim() || undefined;
      const { sessionId } = await sendOnce((key) =>
        api.chat.newAgent.mutate({ taskId: task.id, agentId, text, requestKey: key }),
      );
      clear(requestKey);
      // A reply that comes after the dialog was closed must not take the person out of the chat they are in.
      if (!isOpen.current) return;
      onStarted(sessionId);
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('newAgent')}
      description={t('newAgentHint')}
      submitLabel={t('start')}
      action={start}
      onSubmit={() => start.run()}
      onClose={onClose}
    >
      <AgentField value={agentId} onChange={(id) => edit({ agentId: id })} />
      <Field label={t('firstMessage')}>
        <Textarea rows={4} value={fields.text} onChange={(event) => edit({ text: event.target.value })} />
      </Field>
    </FormDialog>
  );
}
