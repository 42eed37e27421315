import { lazy, Suspense } from 'react';
import { create } from 'zustand';

const NewTaskDialog = lazy(() => import('../board/new-task-dialog'));

const useIsOpen = create(() => false);

export const openNewTask = () => useIsOpen.setState(true);

/** The one New task dialog, which any screen can open. */
export function NewTaskOutlet() {
  return <Suspense>{useIsOpen() && <NewTaskDialog onClose={() => useIsOpen.setState(false)} />}</Suspense>;
}
