import { Suspense } from 'react';
import { create } from 'zustand';
import type { Task } from '@/domain/task';
import { dialogOnDemand } from '../kit/on-demand';

const NewTaskDialog = dialogOnDemand(() => import('../board/new-task-dialog'));

const useRequest = create<{ isOpen: boolean; origin?: Task; asSubtask?: boolean }>(() => ({ isOpen: false }));

/** With an origin, the new task is related to that one: it follows it, or is its subtask. */
export const openNewTask = (origin?: Task, { asSubtask = false } = {}) =>
  useRequest.setState({ isOpen: true, origin, asSubtask });

/** The one New task dialog, which any screen can open. */
export function NewTaskOutlet() {
  const { isOpen, ...request } = useRequest();
  return (
    <Suspense>
      {isOpen && <NewTaskDialog {...request} onClose={() => useRequest.setState({ isOpen: false })} />}
    </Suspense>
  );
}
