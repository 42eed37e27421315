import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { useRuntime } from '@/store/runtime-store';
import { Avatar } from './avatar';

/** Someone who works alone is not told that every task is theirs. */
export function Assignee({ task }: { task: Task }) {
  const t = useTranslations('assignee');
  const person = useRuntime(({ project: { people } }) =>
    people.length > 1 ? people.find(({ id }) => id === task.assigneeId) : undefined,
  );
  return person ? <Avatar person={person} label={t('assignedTo', { name: person.name })} /> : null;
}
