import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { TaskPicker } from './task-picker';

export function DependencyDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const t = useTranslations('relations');
  const add = useAction(
    async (onTaskId: string) => {
      rememberTasks([await api.tasks.addDependency.mutate(keyed({ taskId: task.id, onTaskId }))]);
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('addDependency')}
      description={t('addHint')}
      submitLabel={t('add')}
      action={add}
      onSubmit={(text) => add.run(text('task'))}
      onClose={onClose}
    >
      <TaskPicker exceptId={task.id} observed={false} />
    </FormDialog>
  );
}
