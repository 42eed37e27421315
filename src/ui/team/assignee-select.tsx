import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { ActionSelect } from '../kit/action-select';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';

export function AssigneeSelect({ task }: { task: Task }) {
  const t = useTranslations('assignee');
  const people = useRuntime((state) => state.project.people);
  const assign = useAction(async (id: string) =>
    rememberTasks([await api.tasks.assign.mutate(keyed({ taskId: task.id, person: id || null }))]),
  );
  if (!useHasRole('member')) return people.find(({ id }) => id === task.assigneeId)?.name ?? t('nobody');
  return (
    <ActionSelect
      aria-label={t('label')}
      value={assign.args?.[0] ?? task.assigneeId ?? ''}
      busy={assign.busy}
      onChoose={assign.run}
      className="max-w-56"
    >
      <option value="">{t('nobody')}</option>
      {people
        .filter(({ role }) => role !== 'viewer')
        .map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
    </ActionSelect>
  );
}
