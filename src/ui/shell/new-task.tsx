import { lazy, Suspense } from 'react';
import { create } from 'zustand';
import type { Task } from '@/domain/task';

const NewTaskDialog = lazy(() => import('../board/new-task-dialog'));

const useRequest = create<{ isOpen: boolean; origin?: Task }>(() => ({ isOpen: false }));

/** With an origin, the new task shares that one's workspace or begins with its work. */
export const openNewTask = (origin?: Task) => useRequest.setState({ isOpen: true, origin });

/** The one New task dialog, which any screen can open. */
export function NewTaskOutlet() {
  const { isOpen, origin } = useRequest();
  return (
    <Suspense>
      {isOpen && <NewTaskDialog origin={origin} onClose={() => useRequest.setState({ isOpen: false })} />}
    </Suspense>
  );
}
