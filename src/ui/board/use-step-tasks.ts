import { useInfiniteQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { useDebounced } from '../kit/use-debounced';
import { isFiltered, passes, toQuery, useBoardFilter } from './board-filter';

/** A step's tasks, live from the store. The server is asked only for what its first page may not hold. */
export function useStepTasks(stepId: string) {
  const filter = useBoardFilter();
  const settledFilter = useDebounced(filter);
  const epoch = useRuntime((state) => state.project.epoch);
  const countKnown = () =>
    Object.values(useRuntime.getState().project.tasks).filter((task) => task?.stepId === stepId).length;
  const [startedFull] = useState(() => countKnown() >= limits.taskPage);

  const pages = useInfiniteQuery({
    queryKey: ['tasks', stepId, settledFilter, epoch],
    enabled: startedFull || epoch > 1 || isFiltered(settledFilter),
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

  const hits = useMemo(() => new Set(pages.data?.pages.flatMap((page) => page.ids)), [pages.data]);
  const tasks = useRuntime(
    useShallow(({ project }) =>
      Object.values(project.tasks)
        .filter((task): task is Task => task?.stepId === stepId && passes(task, filter, hits))
        .sort((a, b) => b.enteredStepAt.localeCompare(a.enteredStepAt)),
    ),
  );
  return { tasks, pages };
}
