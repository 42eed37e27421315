import { useInfiniteQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { useDebounced } from '../kit/use-debounced';
import { isFiltered, matcherFor, type TaskFilter, toQuery } from './task-filter';

interface Source {
  stepId?: string;
  /** The store holds all of them, so only a filter needs the server. */
  isKnown?: boolean;
}

const latestFirst = (one: Task, other: Task) => Date.parse(other.enteredStepAt) - Date.parse(one.enteredStepAt);

/** The tasks that pass a filter, most recently moved first. The server gives pages, and the store keeps them live. */
export function useFilteredTasks(filter: TaskFilter, { stepId, isKnown = false }: Source = {}) {
  const settledFilter = useDebounced(filter);
  const epoch = useRuntime(({ project }) => project.epoch);

  const pages = useInfiniteQuery({
    queryKey: ['tasks', stepId, settledFilter, epoch],
    enabled: !isKnown || isFiltered(settledFilter),
    gcTime: 0,
    initialPageParam: undefined as Pick<Task, 'id' | 'enteredStepAt'> | undefined,
    async queryFn({ pageParam: after, signal }) {
      const page = await api.tasks.list.query({ ...toQuery(settledFilter), stepId, after }, { signal });
      rememberTasks(page.items);
      const last = page.next === null ? undefined : page.items.at(-1);
      return { ids: page.items.map(({ id }) => id), next: last && { id: last.id, enteredStepAt: last.enteredStepAt } };
    },
    getNextPageParam: (page) => page.next,
  });

  const loaded = pages.data?.pages;
  const matches = useMemo(() => {
    const passes = matcherFor(filter, new Set(loaded?.flatMap(({ ids }) => ids)));
    // The store also holds tasks from beyond the last page, with unknown ones between them.
    const earliest = loaded?.at(-1)?.next?.enteredStepAt ?? '';
    return (task: Task | null): task is Task =>
      task !== null && (!stepId || task.stepId === stepId) && task.enteredStepAt >= earliest && passes(task);
  }, [filter, stepId, loaded]);
  const tasks = useRuntime(useShallow(({ project }) => Object.values(project.tasks).filter(matches).sort(latestFirst)));
  return { tasks, pages, isSettled: filter === settledFilter && !pages.isLoading };
}
