import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { clearDraft, editDraft, readDraft, useDraftPart } from '@/store/drafts';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { useIsMounted } from '../kit/use-is-mounted';
import { useSendOnce } from '../kit/use-send-once';
import { AgentField } from '../task/agent-field';
import { OpeningComposer, openingFields, openingInput } from './opening-composer';
import { filesOfTask } from './suggestions';
import { useUploads } from './use-uploads';

const emptyForm = { agentId: '', text: '', ...openingFields };

interface NewAgentDialogProps {
  task: Task;
  onStarted(sessionId: string): void;
  onClose(): void;
}

export default function NewAgentDialog({ task, onStarted, onClose }: NewAgentDialogProps) {
  const t = useTranslations('chat');
  const notStarted = useTranslations('notStarted');
  const draft = `new-agent ${task.id}`;
  const agentId = useDraftPart(draft, emptyForm, (fields) => fields.agentId) || task.agentId;
  const uploads = useUploads(draft);
  const isOpen = useIsMounted();

  const sendOnce = useSendOnce(draft);
  const start = useAction(
    async () => {
      if (!(await uploads.finish())) return;
      const { fields, requestKey } = readDraft(draft, emptyForm);
      const text = fields.text.trim() || undefined;
      const { sessionId } = await sendOnce((key) =>
        api.chat.newAgent.mutate({ taskId: task.id, agentId, text, ...openingInput(fields, agentId), requestKey: key }),
      );
      clearDraft(draft, requestKey);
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
      submitLabel={notStarted('start')}
      action={start}
      onSubmit={() => start.run()}
      onClose={onClose}
    >
      {!task.entrantOfId && (
        <AgentField value={agentId} onChange={(id) => editDraft(draft, emptyForm, { agentId: id })} />
      )}
      <OpeningComposer
        label={t('firstMessage')}
        place={{ draft, field: 'text' }}
        agentId={agentId}
        files={filesOfTask(task.id)}
        uploads={uploads}
      />
    </FormDialog>
  );
}
