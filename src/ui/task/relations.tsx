import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { awaitsWinner } from '@/domain/race-summary';
import { type Dependency, isActive, type Task, type TaskLink } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { Link } from '../kit/link';
import { Section } from '../kit/section';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { openNewTask } from '../shell/new-task';
import { DependencyDialog } from './dependency-dialog';
import { StateIcon } from './task-status';

interface RelationsProps {
  task: Task;
  dependencies: Dependency[];
  dependants: TaskLink[];
}

export default function Relations({ task, dependencies, dependants }: RelationsProps) {
  const t = useTranslations('relations');
  const mayEdit = useHasRole('member') && !task.archived && !task.provesPull && !task.entrantOfId;
  return (
    <>
      {/* A subtask begins with its parent's work, and a race has none until an entrant is kept. */}
      <Subtasks task={task} mayEdit={mayEdit && !awaitsWinner(task)} />
      <Dependencies task={task} dependencies={dependencies} mayEdit={mayEdit} />
      {dependants.length > 0 && (
        <Section title={t('dependants')}>
          <ul>
            {dependants.map((dependant) => (
              <Row key={dependant.id} task={dependant} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function Subtasks({ task, mayEdit }: { task: Task; mayEdit: boolean }) {
  const t = useTranslations('relations');
  const taskText = useTranslations('task');
  const { total, completed } = task.subtasks;
  const pages = useInfiniteQuery({
    // A subtask's change of state makes a new revision of its parent.
    queryKey: ['subtasks', task.id, task.revision],
    queryFn: ({ pageParam: offset }) => api.tasks.list.query({ parentId: task.id, offset }),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    enabled: total > 0,
    gcTime: 0,
  });
  if (total === 0 && !mayEdit) return null;
  return (
    <Section title={t('subtasks')} aside={total > 0 && taskText('rollup', { completed, total })}>
      {total > 0 && (
        <ul>
          {pages.data?.pages
            .flatMap(({ items }) => items)
            .map((subtask) => (
              <Row key={subtask.id} task={subtask} />
            ))}
        </ul>
      )}
      <ErrorNote error={pages.error} />
      {pages.hasNextPage && (
        <Button variant="ghost" busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
          {t('more')}
        </Button>
      )}
      {mayEdit && <AddButton onClick={() => openNewTask(task, { asSubtask: true })}>{t('addSubtask')}</AddButton>}
    </Section>
  );
}

function Dependencies({ task, dependencies, mayEdit }: Omit<RelationsProps, 'dependants'> & { mayEdit: boolean }) {
  const t = useTranslations('relations');
  const [isAdding, setIsAdding] = useState(false);
  const remove = useAction(async (dependencyId: string) =>
    rememberTasks([await api.tasks.removeDependency.mutate(keyed({ taskId: task.id, dependencyId }))]),
  );
  const hasBegun = task.execution !== null || (task.race !== null && task.race.status !== 'waiting');
  const mayChange = mayEdit && isActive(task.state) && !hasBegun;
  if (dependencies.length === 0 && !mayChange) return null;
  return (
    <Section title={t('dependencies')}>
      <ul>
        {dependencies.map(({ id, task: earlier }) => (
          <Row key={id} task={earlier}>
            {mayChange && (
              <IconButton
                icon={X}
                label={t('remove', { title: earlier?.title ?? t('deleted') })}
                busy={remove.args?.[0] === id}
                onClick={() => remove.run(id)}
              />
            )}
          </Row>
        ))}
      </ul>
      {mayChange && <AddButton onClick={() => setIsAdding(true)}>{t('addDependency')}</AddButton>}
      {isAdding && <DependencyDialog task={task} onClose={() => setIsAdding(false)} />}
    </Section>
  );
}

function AddButton({ onClick, children }: { onClick(): void; children: ReactNode }) {
  return (
    <Button variant="ghost" icon={Plus} onClick={onClick} className="-mx-2 gap-2! px-2!">
      {children}
    </Button>
  );
}

const rowClass = 'target flex min-h-8 min-w-0 flex-1 items-center gap-2 rounded-md px-2';

function Row({ task, children }: { task: TaskLink | null; children?: ReactNode }) {
  const t = useTranslations('relations');
  return (
    <li className="-mx-2 flex items-center">
      {task ? (
        <Link href={`/tasks/${task.id}`} className={`${rowClass} hover:bg-wash`}>
          <StateIcon state={task.state} />
          <span className="truncate">{task.title}</span>
        </Link>
      ) : (
        <span className={`${rowClass} text-muted`}>{t('deleted')}</span>
      )}
      {children}
    </li>
  );
}
