'use client';

import { ListTodo, SearchX } from 'lucide-react';
import { useRef } from 'react';
import { useTranslations } from 'use-intl';
import { Virtualizer } from 'virtua';
import { Button } from '../kit/button';
import { EmptyState, ErrorNote, QueryFallback } from '../kit/feedback';
import { useRowKeys } from '../kit/use-row-keys';
import { useHasRole } from '../shell/me';
import { openNewTask } from '../shell/new-task';
import { WithScreenMessages } from '../shell/screen-messages';
import { FilterBar } from './filter-bar';
import { changeFilter, isFiltered, noFilter, type TaskFilter, useTaskFilter, withFilter } from './task-filter';
import { TaskListRow } from './task-list-row';
import { useFilteredTasks } from './use-filtered-tasks';

const LOAD_WITHIN_PX = 1200;

/** The tasks of every workflow, most recently moved first. */
export function TaskListScreen() {
  const filter = useTaskFilter();
  useRowKeys();
  return (
    <WithScreenMessages>
      <FilterBar view="list" />
      <TaskList filter={filter} />
    </WithScreenMessages>
  );
}

function TaskList({ filter }: { filter: TaskFilter }) {
  const t = useTranslations();
  const { tasks, pages, isSettled } = useFilteredTasks(filter);
  const scroller = useRef<HTMLDivElement>(null);

  function loadIfNearEnd(offset: number) {
    if (!scroller.current || !pages.hasNextPage || pages.isFetching || pages.error) return;
    const below = scroller.current.scrollHeight - scroller.current.clientHeight - offset;
    if (below < LOAD_WITHIN_PX) void pages.fetchNextPage();
  }

  if (tasks.length === 0 && !pages.hasNextPage) {
    return isSettled && !pages.error ? <NoTasks filtered={isFiltered(filter)} /> : <QueryFallback query={pages} />;
  }
  return (
    // Another filter starts at the top.
    <div key={withFilter('', filter)} ref={scroller} className="flex-1 overflow-y-auto [overflow-anchor:none]">
      <Virtualizer scrollRef={scroller} data={tasks} onScroll={loadIfNearEnd}>
        {(task) => <TaskListRow key={task.id} task={task} />}
      </Virtualizer>
      <div className="flex flex-col gap-2 p-3">
        <ErrorNote error={pages.error} />
        {pages.hasNextPage && (
          <Button variant="ghost" busy={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
            {t('board.showMore')}
          </Button>
        )}
        {isSettled && pages.data && !pages.hasNextPage && (
          <p className="text-center text-muted text-xs">{t('taskList.end', { count: tasks.length })}</p>
        )}
      </div>
    </div>
  );
}

function NoTasks({ filtered }: { filtered: boolean }) {
  const t = useTranslations();
  const mayCreate = useHasRole('member');
  if (filtered) {
    return (
      <EmptyState icon={SearchX} title={t('taskList.noMatch')} hint={t('taskList.noMatchHint')}>
        <Button onClick={() => changeFilter(noFilter)}>{t('taskList.showAll')}</Button>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={ListTodo} title={t('taskList.noTasks')} hint={t('taskList.noTasksHint')}>
      {mayCreate && (
        <Button variant="primary" onClick={() => openNewTask()}>
          {t('shell.newTask')}
        </Button>
      )}
    </EmptyState>
  );
}
