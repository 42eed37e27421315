import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { ErrorNote } from '../kit/feedback';
import { Field, Input, Select } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { useDebounced } from '../kit/use-debounced';

export function DependencyDialog({ task, onClose }: { task: Task; onClose(): void }) {
  const t = useTranslations('relations');
  const [typed, setTyped] = useState('');
  const search = useDebounced(typed);
  const found = useQuery({
    queryKey: ['task search', search],
    queryFn: () => api.tasks.list.query({ search, observed: false }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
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
      <Field label={t('find')}>
        <Input type="search" maxLength={200} value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <Field label={t('task')}>
        <Select name="task" required>
          {found.data?.items
            .filter(({ id }) => id !== task.id)
            .map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
        </Select>
      </Field>
      <ErrorNote error={found.error} />
    </FormDialog>
  );
}
