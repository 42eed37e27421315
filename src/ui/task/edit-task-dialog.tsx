import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { awaitsWinner } from '@/domain/race-summary';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { QueryFallback } from '../kit/feedback';
import { Field, Input, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { AgentField } from './agent-field';
import { useTaskDetails } from './use-task-details';

export default function EditTaskDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const t = useTranslations();
  const details = useTaskDetails(task);
  // Only what was touched is sent, so a colleague's edit of another field stands.
  const [changes, setChanges] = useState<{ title?: string; prompt?: string; agentId?: string }>({});
  const change = (fields: typeof changes) => setChanges({ ...changes, ...fields });
  const save = useAction(
    async () => {
      rememberTasks([await api.tasks.edit.mutate(keyed({ taskId: task.id, ...changes }))]);
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('taskDialogs.editTitle')}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={() => save.run()}
      onClose={onClose}
    >
      <Field label={t('newTask.name')} path="title">
        <Input
          required
          maxLength={limits.titleCharacters}
          value={changes.title ?? task.title}
          onChange={(event) => change({ title: event.target.value })}
        />
      </Field>
      {details.data ? (
        <Field label={t('newTask.prompt')} path="prompt" hint={t('taskDialogs.editHint')}>
          <Textarea
            required
            rows={6}
            value={changes.prompt ?? details.data.prompt}
            onChange={(event) => change({ prompt: event.target.value })}
          />
        </Field>
      ) : (
        <QueryFallback query={details} />
      )}
      {!task.provesPull && !awaitsWinner(task) && (
        <AgentField value={changes.agentId ?? task.agentId} onChange={(agentId) => change({ agentId })} />
      )}
    </FormDialog>
  );
}
