import { useMemo, useState } from 'react';
import { limits } from '@/domain/limits';
import { useRuntime } from '@/store/runtime-store';
import { useTaskFilter } from '../task-list/task-filter';
import { useFilteredTasks } from '../task-list/use-filtered-tasks';

/** On the board, the address's workflow chooses the board and filters nothing. */
export function useBoardFilter() {
  const filter = useTaskFilter();
  return useMemo(() => ({ ...filter, workflow: '' }), [filter]);
}

/** A step's tasks. The server is asked only for what the snapshot's first page may not hold. */
export function useStepTasks(stepId: string) {
  const epoch = useRuntime((state) => state.project.epoch);
  const countKnown = () =>
    Object.values(useRuntime.getState().project.tasks).filter((task) => task?.stepId === stepId).length;
  const [startedFull] = useState(() => countKnown() >= limits.taskPage);
  // A later snapshot has dropped the tasks that were fetched, so the store may no longer hold them all.
  return useFilteredTasks(useBoardFilter(), { stepId, isKnown: !startedFull && epoch <= 1 });
}
